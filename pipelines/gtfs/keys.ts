import type { Seconds } from '../../domain/time.ts';
import type { Station, Stop } from './stops.ts';
import { type DayTrips, firstCall, type Trip } from './trips.ts';

export interface CallKey extends Stop {
  readonly sequence: number;
  readonly pass: boolean;
}

/** What matching a real-time feed to one service day needs, and the engine does not know. */
export interface RealtimeKeys {
  /** Of the service day. */
  readonly start: Seconds;
  /** By trip: what an alert may pick it by. */
  readonly routes: ReadonlyMap<string, Pick<Trip, 'route' | 'routeType' | 'direction' | 'lineName'>>;
  /** By trip. Trips that call alike share one list. */
  readonly calls: ReadonlyMap<string, readonly CallKey[]>;
  /** By `stop_id`: every stop of the stations that are used. */
  readonly stops: ReadonlyMap<string, Stop>;
  /** By the `trip_id` of frequencies.txt: its runs, with their start in the service day. */
  readonly runs: ReadonlyMap<string, readonly { trip: string; start: Seconds }[]>;
  /** By {@link startKey}, for updates that give no `trip_id`. Null where several trips share it. */
  readonly starts: ReadonlyMap<string, string | null>;
  /** Left out for their route type. */
  readonly otherTrips: ReadonlySet<string>;
  readonly otherRoutes: ReadonlySet<string>;
}

export function startKey(route: string | undefined, direction: unknown, start: Seconds): string {
  return `${route ?? ''}\n${direction ?? 0}\n${start}`;
}

export function realtimeKeys(
  start: Seconds,
  trips: readonly Trip[],
  stops: ReadonlyMap<string, Stop>,
  stations: ReadonlySet<Station>,
  { otherTrips, otherRoutes }: DayTrips,
): RealtimeKeys {
  const calls = new Map<string, readonly CallKey[]>();
  const runs = new Map<string, { trip: string; start: Seconds }[]>();
  const routes = new Map<string, Pick<Trip, 'route' | 'routeType' | 'direction' | 'lineName'>>();
  const starts = new Map<string, string | null>();
  const byRoute = new Map<string, (readonly CallKey[])[]>();
  for (const trip of trips) {
    const { routeType, direction, lineName } = trip;
    routes.set(trip.id, { route: trip.route, routeType, direction, lineName });
    const route = `${trip.calls.length}\n${firstCall(trip).station.id}\n${trip.route}`;
    const known = byRoute.get(route) ?? [];
    let list = known.find((list) => list.every((key, index) => sameCall(key, trip.calls[index])));
    if (!list) {
      list = trip.calls.map(({ stop, station, platform, sequence, pass }) => ({
        stop,
        station,
        platform,
        sequence,
        pass,
      }));
      byRoute.set(route, [list, ...known.slice(0, 15)]);
    }
    calls.set(trip.id, list);

    const start = firstCall(trip).departure;
    const key = startKey(trip.route, trip.direction, start);
    starts.set(key, starts.has(key) ? null : trip.id);
    if (trip.pattern !== undefined) runs.getOrInsert(trip.pattern, []).push({ trip: trip.id, start });
  }
  const used = new Map([...stops].filter(([, stop]) => stations.has(stop.station)));
  return { start, routes, calls, stops: used, runs, starts, otherTrips, otherRoutes };
}

function sameCall(a: CallKey, b: CallKey): boolean {
  return a.stop === b.stop && a.platform === b.platform && a.sequence === b.sequence && a.pass === b.pass;
}
