import type { Event } from '../../domain/events/schemas.ts';
import { departureFrom } from '../../domain/facts/calls.ts';
import type { PlannedTrip } from '../../domain/timetable.ts';
import { type Claim, restate, type Stamp } from './claims.ts';
import type { MatchedTrip } from './match-calls.ts';
import { keyOf, type Plan } from './match-trip.ts';

/** Moves calls to the platforms that updates name, and back when they stop. A call behind the train stays moved. */
export function platformEvents(
  matches: ReadonlyMap<string, MatchedTrip>,
  gone: readonly PlannedTrip[],
  { keys, timetable }: Plan,
  stamp: Stamp,
): Event[] {
  const claims = [...matches.values()].flatMap(({ planned: { trip, date, stations }, updates, calls }) =>
    updates.flatMap((update, call): Claim[] => {
      const stop = keys
        .get(date)
        ?.stops.get(update?.stopTimeProperties?.assignedStopId || update?.stopId || '');
      const platform = stop?.station.id === stations[call] ? stop.platform : undefined;
      if (platform === undefined || platform === calls?.[call].platform) return [];
      return [{ type: 'trip.replatformed', trip, date, call, platform }];
    }),
  );
  const left = new Set(gone.map(keyOf));
  const standing = timetable.alteredBy(stamp.source).flatMap(({ trip, platforms }) => {
    const match = matches.get(keyOf(trip));
    if (!match && !left.has(keyOf(trip))) return [];
    return platforms.map(({ id, call }) => ({
      id,
      kept: !match?.updates[call] && trip.times[departureFrom(call)] <= stamp.at,
    }));
  });
  return restate(claims, standing, stamp);
}
