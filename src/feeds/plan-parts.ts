import type { Event, EventOf } from '../../domain/events/schemas.ts';
import { datedKey } from '../../domain/facts/calls.ts';
import type { Facts } from '../../domain/facts/maps.ts';
import { toIso } from '../../domain/time.ts';
import type { GtfsDay } from '../../pipelines/gtfs/plan.ts';

export const PLAN_SOURCE = 'gtfs';

/** A new day goes to the loop in parts of about this many events, so that live events get their turn. */
const PART_EVENTS = 600;

/** The inputs that make a day of a GTFS plan the one in force. A day that replaces another is one input. */
export function planParts(
  facts: Facts,
  date: string,
  { events, faults }: GtfsDay,
): Iterable<readonly Event[]> {
  // Only a GTFS plan is stamped 0.
  const trips = facts.trips.find('date', date).filter(({ at }) => at === 0);
  const duties = facts.duties.find('date', date).filter(({ at }) => at === 0);
  if (trips.length === 0) return inParts(events);

  const listed = new Set(events.flatMap((event) => (event.type === 'trip.set' ? event.trip : [])));
  const listedDuties = new Set(events.flatMap((event) => (event.type === 'duty.set' ? event.duty : [])));
  const gone = trips.filter(({ trip }) => !listed.has(trip)).map(({ trip }) => trip);
  // Where rows were unreadable, a missing trip may be a typing error. It stays, and so do its duty's decisions.
  const kept = new Set(faults.length > 0 ? gone.map((trip) => datedKey(date, trip)) : []);
  const spared = new Set(
    duties.flatMap(({ duty, planned }) => (planned.legs.some((leg) => kept.has(leg.tripKey)) ? duty : [])),
  );

  const stamp = { at: toIso(0), source: PLAN_SOURCE, date };
  const crews = new Set(events.flatMap((event) => (event.type === 'crew-duty.set' ? event.crewDuty : [])));
  const idleCrews = facts.crewDuties
    .values()
    .filter(
      (crew) => crew.at === 0 && crew.date === date && !crews.has(crew.crewDuty) && faults.length === 0,
    );
  const removals: Event[] = [
    ...idleCrews.map(({ crewDuty }): Event => ({ type: 'crew-duty.set', ...stamp, crewDuty, legs: [] })),
    ...(kept.size > 0 ? [] : gone).map((trip): Event => ({ type: 'trip.removed', ...stamp, trip })),
    ...duties
      .filter(({ duty }) => !listedDuties.has(duty) && !spared.has(duty))
      .map(({ duty }): Event => ({ type: 'duty.removed', ...stamp, duty })),
  ];
  return [[...removals, ...events.filter((event) => event.type !== 'duty.set' || !spared.has(event.duty))]];
}

/** Puts each duty in one part with its trips, so that no trip is uncovered in between. */
function* inParts(events: readonly Event[]): Generator<Event[]> {
  const trips = new Map<string, EventOf<'trip.set'>>();
  let part: Event[] = [];
  for (const event of events) {
    if (event.type === 'trip.set') {
      trips.set(event.trip, event);
      continue;
    }
    if (event.type === 'duty.set') {
      for (const { trip } of event.legs) {
        const set = trips.get(trip);
        if (set) part.push(set);
        trips.delete(trip);
      }
    }
    part.push(event);
    if (event.type !== 'duty.set' || part.length < PART_EVENTS) continue;
    yield part;
    part = [];
  }
  if (part.length + trips.size > 0) yield [...part, ...trips.values()];
}
