import type { Railway } from '../railway.ts';
import type { Seconds } from '../time.ts';
import type { Piece } from './types.ts';

/** The length of a piece's track, as far as that is known. */
export function kilometresOf({ runs }: Railway, { tripKey, from, to }: Piece): number {
  const paths = runs.get(tripKey)?.paths.slice(from, to) ?? [];
  return paths.reduce((sum, { metres = 0 }) => sum + metres, 0) / 1000;
}

/** The length of the pieces that a unit is planned to start from one time until another. */
export function kilometresBetween(railway: Railway, unit: string, from: Seconds, until: Seconds): number {
  return (railway.rotations.get(unit)?.pieces ?? [])
    .filter(({ departure }) => from <= departure && departure < until)
    .reduce((sum, piece) => sum + kilometresOf(railway, piece), 0);
}

/** The start of a unit's first appointment that is not over at a time, or Infinity. */
export function nextVisit({ facts }: Railway, unit: string, time: Seconds): Seconds {
  const visits = facts.maintenance.find('unit', unit).filter(({ end }) => end > time);
  return Math.min(...visits.map(({ start }) => start));
}
