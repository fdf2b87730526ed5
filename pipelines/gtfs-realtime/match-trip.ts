import { Refusal } from '../../domain/refusal.ts';
import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import type { PlannedTrip, Timetable } from '../../domain/timetable.ts';
import { type RealtimeKeys, startKey } from '../gtfs/keys.ts';
import { readClock, readDate } from '../gtfs/row.ts';
import type { TripDescriptor, TripUpdate } from './feed.ts';
import { type MatchedTrip, matchCalls } from './match-calls.ts';

/** An undated update that is further than this from every known day is about a day that is not loaded. */
const FURTHEST_FROM_PLAN = 12 * HOUR;
/** Trains that run to a headway start when they start, and are taken for the nearest run. */
const FURTHEST_FROM_RUN = 30 * MINUTE;

const REPLACEMENT = 5;

export const keyOf = ({ trip, date }: PlannedTrip): string => `${date} ${trip}`;

export interface Plan {
  readonly timetable: Timetable;
  /** By date. Empty where the plan did not come from GTFS. */
  readonly keys: ReadonlyMap<string, RealtimeKeys>;
}

/** Whether the trip was left out of the plan for its route type. */
export function isOtherMode(
  { tripId = '', routeId = '' }: TripDescriptor,
  { keys, timetable }: Plan,
): boolean {
  const leftOut = [...keys.values()].some(
    (day) => day.otherTrips.has(tripId) || day.otherRoutes.has(routeId),
  );
  return leftOut && timetable.instances(tripId).length === 0;
}

/** The planned trip that an update is about, or why there is none. */
export function matchTrip(update: TripUpdate, at: Seconds, plan: Plan): MatchedTrip | string {
  if (update.trip.scheduleRelationship === REPLACEMENT) return 'is a REPLACEMENT, which is not read';
  const date = startDateOf(update.trip);
  const instances = instancesOf(update.trip, plan);
  if (instances.length === 0) return `is not in the plan${date ? ` of ${date}` : ''}`;
  const matches = instances
    .filter((planned) => !date || planned.date === date)
    .map((planned) => matchCalls(planned, update.stopTimeUpdate ?? [], plan.keys.get(planned.date)));
  if (date) return matches[0] ?? `is not in the plan of ${date}`;

  const distance = (match: MatchedTrip): Seconds => distanceFromPlan(match, at - (update.delay ?? 0));
  const [nearest] = matches.sort((a, b) => distance(a) - distance(b));
  return distance(nearest) <= FURTHEST_FROM_PLAN ? nearest : 'runs on a day that is not loaded';
}

export function startDateOf({ startDate }: Pick<TripDescriptor, 'startDate'>): string | undefined {
  const date = startDate ? readDate(startDate) : undefined;
  if (startDate && !date)
    throw new Refusal(`start_date must be like 20270104 (found ${JSON.stringify(startDate)})`);
  return date;
}

function instancesOf(trip: TripDescriptor, { timetable, keys }: Plan): readonly PlannedTrip[] {
  const byId = trip.tripId ? timetable.instances(trip.tripId) : [];
  const start = readClock(trip.startTime ?? '');
  if (byId.length > 0 || start === undefined) return byId;
  return [...keys].flatMap(([date, day]) => {
    const id = trip.tripId
      ? nearestRun(day, trip.tripId, start)
      : day.starts.get(startKey(trip.routeId, trip.directionId, start));
    return id ? timetable.instances(id).filter((planned) => planned.date === date) : [];
  });
}

function nearestRun(day: RealtimeKeys, pattern: string, start: Seconds): string | undefined {
  const near = day.runs.get(pattern)?.filter((run) => Math.abs(run.start - start) <= FURTHEST_FROM_RUN);
  return near?.sort((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start))[0]?.trip;
}

/** By the update's first clock time if it has one, as several days' runs of a long trip are under way at once. */
function distanceFromPlan({ planned: { times }, updates }: MatchedTrip, now: Seconds): Seconds {
  for (const [call, update] of updates.entries()) {
    for (const [side, event] of [update?.arrival, update?.departure].entries()) {
      if (event?.time) return Math.abs(event.time - (event.delay ?? 0) - times[2 * call + side]);
    }
  }
  return Math.max(0, times[0] - now, now - times[times.length - 1]);
}
