import type { Railway } from '../railway.ts';
import type { Piece } from './types.ts';

/** The length of a piece's track, as far as that is known. */
export function kilometresOf({ runs }: Railway, { tripKey, from, to }: Piece): number {
  const paths = runs.get(tripKey)?.paths.slice(from, to) ?? [];
  return paths.reduce((sum, { metres = 0 }) => sum + metres, 0) / 1000;
}
