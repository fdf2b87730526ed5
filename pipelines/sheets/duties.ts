import type { Event, EventOf } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { DAY, toSeconds } from '../../domain/time.ts';
import type { Faults } from './faults.ts';
import { Names } from './names.ts';
import { type Cell, readCount, readYesOrNo } from './quantities.ts';
import { type Row, readId } from './row.ts';
import { eventOf, STAMP, type Subject, Subjects } from './subjects.ts';
import type { Surroundings } from './surroundings.ts';

type DutyEvent = EventOf<'duty.set'>;
type TripEvent = EventOf<'trip.set'>;

/** Its `trip` is an id or a number, which may mean another trip on each day. */
type Leg = {
  readonly place: string;
  readonly trip: string;
  from?: string;
  to?: string;
  position?: number;
  travels?: boolean;
};

/** One with no `date` among its fields holds every day, and one with no legs is a block of the feed. */
export type Duty = Subject<Leg>;

export function readDuties(rows: readonly Row[], around: Surroundings, faults: Faults): Duty[] {
  const duties = new Subjects<Leg>();
  const ids = new Names('a duty');
  const [unit, unitType, station] = [around.units, around.unitTypes, around.stations].map((names) =>
    names.reader(),
  );
  function readUnit(cell: Cell): string | undefined {
    const name = readId(cell);
    if (around.units.all(name).length > 0) return unit(cell);
    if (/^(\?+|t\.?b\.?[acd]\.?|n\.?t\.?b\.?|unknown|onbekend)$/i.test(name)) return undefined;
    if (/\d ?[+&/,;] ?\d/.test(name))
      throw new Refusal('looks like several units; give each a duty of its own, with the same trips');
    return unit(cell);
  }
  const isTrip = (name: string): boolean => around.trips.all(name).length > 0;
  function readTrips(cell: Cell): string[] {
    const names = [readId(cell)]
      .flatMap((all) => (isTrip(all) ? all : all.split(/ ?[,;|>] ?/)))
      .flatMap((part) => (isTrip(part) ? part : part.split(' ')))
      .filter(Boolean);
    const unknown = names.find((name) => !isTrip(name));
    if (unknown)
      throw new Refusal(`names ${unknown}, which is not a trip that a sheet or the plan (--plan) defines`);
    return names;
  }

  faults.each(rows, (row) => {
    const trips = row.read('trip', readTrips) ?? row.read('number', readTrips) ?? [];
    const duty = row.need('duty', (cell) => ids.any(around.blocks.find(readId(cell)) ?? cell));
    const date = row.date();
    const leg = {
      from: row.read('from', station),
      to: row.read('to', station),
      position: row.read('position', readCount),
      travels: row.read('travels', readYesOrNo),
    };
    if (trips.length !== 1 && (leg.from ?? leg.to)) throw new Refusal('from and to need a row with one trip');
    if (trips.length === 0 && leg.travels !== undefined) throw new Refusal('travels needs a row with a trip');
    const name = `duty ${duty}${date ? ` of ${date}` : ''}`;
    if (trips.length === 0) duties.claim(name, row);
    for (const trip of trips)
      duties.claim(`trip ${trip}${leg.from ? ` from ${leg.from}` : ''} in ${name}`, row);
    const { parts } = duties
      .about(name, row)
      .state(row, { duty, date, unit: row.read('unit', readUnit), unitType: row.read('unitType', unitType) });
    parts.push(...trips.map((trip) => ({ place: row.place, trip, ...leg })));
  });
  return [...duties.values()];
}

/** A day's events with the sheets' duties in them. These take their trips out of the feed's duties. */
export function withDuties(
  events: readonly Event[],
  elsewhere: readonly TripEvent[],
  date: string,
  duties: readonly Duty[],
  around: Surroundings,
  faults: Faults,
): Event[] {
  const trips = new Map(
    [...elsewhere, ...events].flatMap((event) =>
      event.type === 'trip.set' && event.date === date ? [[event.trip, event] as const] : [],
    ),
  );
  const running = new Names('a trip');
  for (const { trip, number } of trips.values()) running.add(trip, number);
  const planned = new Map(
    events.flatMap((event) => (event.type === 'duty.set' ? [[event.duty, event] as const] : [])),
  );

  function legsOf({ place, trip: name, ...leg }: Leg, isDated: boolean): DutyEvent['legs'] {
    const fitting = running.all(name).filter((trip) => serves(trips.get(trip) as TripEvent, leg));
    if (fitting.length === 1) return [{ trip: fitting[0], ...leg }];
    if (fitting.length > 1)
      throw new Refusal(
        `trip ${name} may be ${fitting.slice(0, 4).join(' or ')} on ${date}; name one by its id, or give from and to`,
      );
    if (running.all(name).length > 0)
      throw new Refusal(
        `trip ${name} does not run from ${leg.from ?? 'its start'} to ${leg.to ?? 'its end'}`,
      );
    if (isDated) throw new Refusal(`trip ${name} does not run on ${date}`);
    return [];
  }

  // What a row says of this date goes over what another says of every day.
  const own = new Map<string, DutyEvent>();
  const today = [undefined, date].flatMap((day) => duties.filter(({ fields }) => fields.date === day));
  faults.each(today, ({ fields, parts }) => {
    const duty = String(fields.duty);
    const block = own.get(duty) ?? planned.get(duty);
    const legs = parts.flatMap((leg) => faults.attempt(leg.place, () => legsOf(leg, 'date' in fields)) ?? []);
    refuseMidnight(legs.map(({ trip }) => trips.get(trip) as TripEvent));
    if (legs.length > 0) own.set(duty, eventOf('duty.set', { ...own.get(duty), ...fields, date, legs }));
    else if (parts.length > 0) return;
    else if (block)
      own.set(
        duty,
        eventOf('duty.set', {
          ...block,
          ...fields,
          standIn: undefined,
          legs: blockLegs(block, !fields.date),
        }),
      );
    else if (!around.blocks.find(duty))
      throw new Refusal(`duty ${duty} has no trips, and is not a block of the plan (--plan)`);
    else if (fields.date) throw new Refusal(`block ${duty} does not run on ${date}`);
  });

  const listed = new Set(today.flatMap(({ fields, parts }) => (parts.length > 0 ? String(fields.duty) : [])));
  const taken = new Set([...listed].flatMap((duty) => own.get(duty)?.legs.map(({ trip }) => trip) ?? []));
  const dropped = reassignEmptyRuns(
    [...planned.values()],
    [...listed].flatMap((duty) => own.get(duty) ?? []),
    trips,
    taken,
  );
  const remaining = [...new Map([...planned, ...own]).values()].flatMap((duty) => {
    if (listed.has(duty.duty) && own.has(duty.duty)) return duty;
    // A block that the sheet gives a unit stays whole: the other duty is coupled to it.
    const legs = duty.legs.filter(
      ({ trip }) => !dropped.has(trip) && (own.has(duty.duty) || !taken.has(trip)),
    );
    if (legs.length === duty.legs.length) return duty;
    return legs.length > 0 ? { ...duty, legs } : [];
  });
  return [
    ...events.filter(
      (event) => event.type !== 'duty.set' && !(event.type === 'trip.set' && dropped.has(event.trip)),
    ),
    ...remaining,
  ];
}

/** A timetable does not show how a unit that has one block every day gets back to its start at night. */
function blockLegs({ legs }: DutyEvent, isDaily: boolean): DutyEvent['legs'] {
  return legs.map((leg, index) => (isDaily && index === 0 ? { ...leg, travels: true } : leg));
}

/** A sheet's 00:10 is the start of the day, which a duty that lists it after its evening hardly means. */
function refuseMidnight(trips: readonly TripEvent[]): void {
  const starts = trips.map(({ calls: [first] }) => String(first.departure ?? first.arrival));
  for (const [index, { trip, source }] of trips.entries()) {
    const [hour, minute] = starts[index].slice(11).split(':');
    const isEarly = source === STAMP.source && Number(hour) < 4;
    if (index > 0 && isEarly && toSeconds(starts[index - 1]) - toSeconds(starts[index]) > DAY / 2)
      throw new Refusal(
        `trip ${trip} leaves at ${hour}:${minute}, before the trip listed ahead of it; write ${Number(hour) + 24}:${minute} if that is after midnight, or else list it first`,
      );
  }
}

function serves({ calls }: TripEvent, { from, to }: Pick<Leg, 'from' | 'to'>): boolean {
  const stations = calls.map(({ station }) => station);
  const first = from === undefined ? 0 : stations.indexOf(from);
  return first >= 0 && stations.slice(first + 1).some((station) => to === undefined || station === to);
}

/** An empty run that links two trips in the feed follows them into their new duty. Gives those that link nothing now. */
function reassignEmptyRuns(
  planned: readonly DutyEvent[],
  own: readonly DutyEvent[],
  trips: ReadonlyMap<string, TripEvent>,
  taken: Set<string>,
): Set<string> {
  const links = new Map<string, string>();
  for (const { legs } of planned) {
    for (const [index, { trip }] of legs.entries()) {
      const ends = [legs[index - 1]?.trip, legs[index + 1]?.trip];
      const isLink = trips.get(trip)?.empty && trips.get(trip)?.continues && !taken.has(trip);
      if (isLink && ends.some((end) => taken.has(end))) links.set(ends.join('\n'), trip);
    }
  }
  const dropped = new Set(links.values());
  for (const duty of own) {
    duty.legs = duty.legs.flatMap((leg, index, legs) => {
      const trip = links.get(`${leg.trip}\n${legs[index + 1]?.trip}`);
      if (trip === undefined) return leg;
      dropped.delete(trip);
      taken.add(trip);
      return [leg, { trip }];
    });
  }
  return dropped;
}
