import type { PlannedTrip } from '../../domain/timetable.ts';
import type { CallKey, RealtimeKeys } from '../gtfs/keys.ts';
import { samePlace } from '../gtfs/stops.ts';
import type { StopTimeUpdate } from './feed.ts';

/** A trip's stop time updates, laid along its calls. */
export interface MatchedTrip {
  readonly planned: PlannedTrip;
  /** By call. */
  readonly updates: readonly (StopTimeUpdate | undefined)[];
  /** The updates that are about no call of the trip. */
  readonly strays: readonly StopTimeUpdate[];
  /** By call, where the trip came from GTFS. */
  readonly calls?: readonly CallKey[];
}

/** Matches by `stop_sequence` unless `stop_id` contradicts it, and otherwise by station. */
export function matchCalls(
  planned: PlannedTrip,
  stopTimeUpdates: readonly StopTimeUpdate[],
  keys: RealtimeKeys | undefined,
): MatchedTrip {
  const { stations, times } = planned;
  const listed = keys?.calls.get(planned.trip);
  // An event may have replaced the trip since the feed was read.
  const unchanged =
    listed?.length === stations.length && listed.every((call, i) => call.station.id === stations[i]);
  const calls = unchanged ? listed : undefined;
  const updates: (StopTimeUpdate | undefined)[] = stations.map(() => undefined);
  const strays: StopTimeUpdate[] = [];
  let previous = -1;

  function find(update: StopTimeUpdate): number {
    const bySequence = calls?.findIndex((call) => call.sequence === update.stopSequence) ?? -1;
    const stopId = update.stopId || update.stopTimeProperties?.assignedStopId;
    if (!stopId) return bySequence;
    const station = keys?.stops.get(stopId)?.station;
    const isNear = (call: number): boolean => !!station && !!calls && samePlace(station, calls[call].station);
    const isAt = (call: number): boolean => stations[call] === (station?.id ?? stopId);
    if (bySequence >= 0 && isAt(bySequence)) return bySequence;

    const all = [...stations.keys()];
    const visits = all.some(isAt) ? all.filter(isAt) : all.filter(isNear);
    if (bySequence >= 0 && (visits.includes(bySequence) || !station)) return bySequence;
    const ahead = visits.filter((call) => call > previous);
    const candidates = ahead.length > 0 ? ahead : visits.filter((call) => !updates[call]);
    // A loop visits a station twice, and its first visit may have left the feed already.
    const event = update.arrival?.time ? update.arrival : update.departure;
    const due = event?.time ? event.time - (event.delay ?? 0) : undefined;
    if (due) candidates.sort((a, b) => Math.abs(times[2 * a] - due) - Math.abs(times[2 * b] - due));
    return candidates[0] ?? -1;
  }

  for (const update of stopTimeUpdates) {
    const call = find(update);
    if (call < 0) strays.push(update);
    else {
      updates[call] = update;
      previous = call;
    }
  }
  return { planned, updates, strays, calls };
}
