export interface Position {
  readonly lat: number;
  readonly lon: number;
}

/** Stations this close together are one place. */
export const SAME_PLACE_METRES = 500;

/** No train covers more than 200 km/h as the crow flies, from one station to another. */
export const TOP_METRES_PER_SECOND = 55;

const EARTH_RADIUS_METRES = 6_371_000;
const RADIANS = Math.PI / 180;

/** From a point to the straight line between two others, and that line's length. Right for a few hundred km. */
export function offLine(point: Position, a: Position, b: Position): { metres: number; length: number } {
  const north = EARTH_RADIUS_METRES * RADIANS;
  const east = north * Math.cos(point.lat * RADIANS);
  const x = (point.lon - a.lon) * east;
  const y = (point.lat - a.lat) * north;
  const dx = (b.lon - a.lon) * east;
  const dy = (b.lat - a.lat) * north;
  const square = dx * dx + dy * dy;
  const along = Math.max(0, Math.min(1, (x * dx + y * dy) / (square || 1)));
  return { metres: Math.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2), length: Math.sqrt(square) };
}

/** The great-circle distance. */
export function metresBetween(a: Position, b: Position): number {
  const north = Math.sin(((b.lat - a.lat) * RADIANS) / 2);
  const east = Math.sin(((b.lon - a.lon) * RADIANS) / 2);
  const haversine = north ** 2 + Math.cos(a.lat * RADIANS) * Math.cos(b.lat * RADIANS) * east ** 2;
  return 2 * EARTH_RADIUS_METRES * Math.asin(Math.min(1, Math.sqrt(haversine)));
}
