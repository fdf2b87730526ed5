import type { DeskTrip } from '../../domain/desk/types.ts';
import type { Seconds } from '../../domain/time.ts';
import { arrivalAt, departureFrom, type Timing } from './forecast.ts';
import { metresAlong, type Network, routeOf, sharesAlong, trackOf } from './track.ts';

/** The stations down the side of a diagram. */
export interface Axis {
  /** Each station's place, from 0 to 1, in that order. */
  readonly shares: ReadonlyMap<string, number>;
  readonly isToScale: boolean;
  /** Its ends are neighbours, so the hop between them does not run along it. */
  readonly isRing: boolean;
}

/** Along a trip's route, as far as the first station that it comes to again. */
export function axisOf(network: Network, trip: DeskTrip): Axis {
  const route = routeOf(network, trip);
  const again = route.findIndex((station, at) => route.indexOf(station) < at);
  const track = again < 2 ? [...new Set(route)] : route.slice(0, again);
  // Either direction gives the same picture.
  if (track[0] > track[track.length - 1]) track.reverse();
  const shares = sharesAlong(network, track);
  return {
    shares: new Map(track.map((station, at) => [station, shares[at] || 0])),
    isToScale: metresAlong(network, track) !== undefined,
    isRing: again > 2 && route[again] === route[0],
  };
}

/** The trip whose route passes the most stations. */
export function longestOf(network: Network, trips: Iterable<DeskTrip>): DeskTrip | undefined {
  const patterns = new Map(Array.from(trips, (trip) => [trip.stations.join('\n'), trip]));
  const sized = Array.from(patterns.values(), (trip) => ({
    trip,
    size: new Set(routeOf(network, trip)).size,
  }));
  return sized.sort((a, b) => b.size - a.size)[0]?.trip;
}

export interface Segment {
  readonly state: 'actual' | 'forecast' | 'cancelled';
  readonly start: Seconds;
  readonly end: Seconds;
  /** Places on the axis. */
  readonly from: number;
  readonly to: number;
}

/** A trip's runs and stops, as far as they are on the axis. */
export function segmentsOf(network: Network, axis: Axis, trip: DeskTrip, timing: Timing): Segment[] {
  const segments: Segment[] = [];
  for (let hop = 0; hop < trip.stations.length - 1; hop++) {
    const track = trackOf(network, trip.stations[hop], trip.stations[hop + 1]);
    const places = track.map((station) => axis.shares.get(station));
    if (places.every((place) => place === undefined)) continue;
    const stateAt = (moment: number): Segment['state'] =>
      trip.cancelled?.includes(hop) ? 'cancelled' : moment <= trip.lastActual ? 'actual' : 'forecast';
    const [departure, arrival] = [timing(trip, departureFrom(hop)), timing(trip, arrivalAt(hop + 1))];
    const stop = places[0];
    if (hop > 0 && stop !== undefined && !trip.cancelled?.includes(hop - 1)) {
      const start = timing(trip, arrivalAt(hop));
      segments.push({ state: stateAt(departureFrom(hop)), start, end: departure, from: stop, to: stop });
    }
    const times = sharesAlong(network, track).map((share) => departure + share * (arrival - departure));
    for (let at = 1; at < track.length; at++) {
      const [from, to] = [places[at - 1], places[at]];
      if (from === undefined || to === undefined || (axis.isRing && Math.abs(to - from) === 1)) continue;
      segments.push({ state: stateAt(arrivalAt(hop + 1)), start: times[at - 1], end: times[at], from, to });
    }
  }
  return segments.some(({ from, to }) => from !== to) ? segments : [];
}
