import { metresBetween, type Position, SAME_PLACE_METRES } from '../../domain/geography.ts';
import type { Row } from './row.ts';
import type { Tables } from './tables.ts';

export interface Station {
  readonly id: string;
  readonly name?: string;
  readonly position?: Position;
  /** In stops.txt. */
  readonly line: number;
}

export interface Stop {
  /** Its `stop_id`. */
  readonly stop?: string;
  readonly station: Station;
  readonly platform?: string;
}

/** Unknown where either has no position. */
export function metresApart(a: Station, b: Station): number | undefined {
  return a.position && b.position && metresBetween(a.position, b.position);
}

export function samePlace(a: Station, b: Station): boolean {
  return a === b || (metresApart(a, b) ?? Number.POSITIVE_INFINITY) <= SAME_PLACE_METRES;
}

/** Every stop by its id. Its station is its parent, else the stop itself. */
export async function readStops(tables: Tables): Promise<Map<string, Stop>> {
  const rows = new Map<string, { own: Station; parent?: string; platform?: string }>();
  await tables.read('stops.txt', { columns: ['stop_id'] }, (row) => {
    const own = { id: row.id('stop_id'), name: row.label('stop_name'), line: row.line };
    rows.set(own.id, { own, parent: row.optionalId('parent_station'), platform: row.label('platform_code') });
    // Last, so that a bad position does not cost the stop and all its trips.
    Object.assign(own, { position: positionOf(row) });
  });

  const stations = new Map<string, Station>();
  const stops = new Map<string, Stop>();
  for (const [stop, { own, parent, platform }] of rows) {
    // A boarding area's parent is a platform, whose parent is the station.
    const id = parent === undefined ? stop : (rows.get(parent)?.parent ?? parent);
    const listed = rows.get(id)?.own ?? own;
    const station = stations.get(id) ?? { ...listed, id, position: listed.position ?? own.position };
    stations.set(id, station);
    stops.set(stop, { stop, station, platform });
  }
  return stops;
}

/** Feeds write an unknown position as blanks, or as 0, 0. */
function positionOf(row: Row): Position | undefined {
  if (Number(row.text('stop_lat')) === 0 && Number(row.text('stop_lon')) === 0) return undefined;
  return { lat: row.degrees('stop_lat', 90), lon: row.degrees('stop_lon', 180) };
}
