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

/**
 * Whether a point lies near a line through latitudes and longitudes in a row: within `metres` of one of its
 * straight parts, plus a share of that part's length. Right for parts of a few hundred km.
 */
export function isNearLine(
  { lat, lon }: Position,
  line: readonly number[],
  metres: number,
  share: number,
): boolean {
  const north = EARTH_RADIUS_METRES * RADIANS;
  const east = north * Math.cos(lat * RADIANS);
  for (let start = 0; start < line.length; start += 2) {
    const end = Math.min(start + 2, line.length - 2);
    const y = (lat - line[start]) * north;
    const x = (lon - line[start + 1]) * east;
    const dy = (line[end] - line[start]) * north;
    const dx = (line[end + 1] - line[start + 1]) * east;
    const square = dx * dx + dy * dy;
    const along = Math.max(0, Math.min(1, (x * dx + y * dy) / (square || 1)));
    if (Math.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2) <= metres + share * Math.sqrt(square))
      return true;
  }
  return false;
}

/** The great-circle distance. */
export function metresBetween(a: Position, b: Position): number {
  const north = Math.sin(((b.lat - a.lat) * RADIANS) / 2);
  const east = Math.sin(((b.lon - a.lon) * RADIANS) / 2);
  const haversine = north ** 2 + Math.cos(a.lat * RADIANS) * Math.cos(b.lat * RADIANS) * east ** 2;
  return 2 * EARTH_RADIUS_METRES * Math.asin(Math.min(1, Math.sqrt(haversine)));
}
