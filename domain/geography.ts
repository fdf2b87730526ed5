export interface Position {
  readonly lat: number;
  readonly lon: number;
}

/** Stations this close together are one place. */
export const SAME_PLACE_METRES = 500;

const EARTH_RADIUS_METRES = 6_371_000;
const RADIANS = Math.PI / 180;

/** The great-circle distance. */
export function metresBetween(a: Position, b: Position): number {
  const north = Math.sin(((b.lat - a.lat) * RADIANS) / 2);
  const east = Math.sin(((b.lon - a.lon) * RADIANS) / 2);
  const haversine = north ** 2 + Math.cos(a.lat * RADIANS) * Math.cos(b.lat * RADIANS) * east ** 2;
  return 2 * EARTH_RADIUS_METRES * Math.asin(Math.min(1, Math.sqrt(haversine)));
}
