import type { DeskTrip } from '../../domain/desk/types.ts';
import { metresBetween } from '../../domain/geography.ts';
import type { Picture } from '../state/live.ts';

export type Network = Pick<Picture, 'stations' | 'paths'>;

/** The stations on the track of a hop, ends included. */
export function trackOf({ paths }: Network, from: string, to: string): readonly string[] {
  return paths.get(`${from}\n${to}`) ?? [from, to];
}

/** Every station that a trip calls at or runs through. */
export function routeOf(network: Network, { stations }: DeskTrip): string[] {
  return stations.flatMap((station, call) =>
    call === 0 ? station : trackOf(network, stations[call - 1], station).slice(1),
  );
}

/** Metres from the first station to each. Undefined unless all have positions, and not all the same. */
export function metresAlong({ stations }: Network, track: readonly string[]): number[] | undefined {
  const positions = track.flatMap((station) => stations.get(station)?.position ?? []);
  if (positions.length < track.length) return;
  let metres = 0;
  const along = positions.map((position, at) => {
    if (at > 0) metres += metresBetween(positions[at - 1], position);
    return metres;
  });
  return metres > 0 ? along : undefined;
}

/** How far along a track each station is, from 0 to 1: by distance where that is known, or else evenly. */
export function sharesAlong(network: Network, track: readonly string[]): number[] {
  const along = (track.length > 2 && metresAlong(network, track)) || track.map((_, at) => at);
  return along.map((distance) => distance / along[along.length - 1]);
}
