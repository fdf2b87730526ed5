import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import type { Row } from './row.ts';
import type { Stop } from './stops.ts';
import type { Tables } from './tables.ts';

export type RouteTypes = 'rail' | 'all' | readonly number[];

/** Times count from the start of the service day. */
export interface Call extends Stop {
  readonly sequence: number;
  readonly arrival: Seconds;
  readonly departure: Seconds;
  readonly pass: boolean;
}

/** What trips.txt says of a trip. */
export interface TripHeading {
  readonly id: string;
  readonly route?: string;
  readonly direction?: string;
  readonly number?: string;
  readonly lineName?: string;
  readonly block?: string;
  readonly routeType?: number;
  readonly empty?: boolean;
  readonly file: string;
  readonly line: number;
}

export interface Trip extends TripHeading {
  /** At least two, in order of time. */
  readonly calls: readonly Call[];
  /** The `trip_id` of which this is one run by frequencies.txt. */
  readonly pattern?: string;
}

export const firstCall = (trip: Trip): Call => trip.calls[0];
export const lastCall = (trip: Trip): Call => trip.calls[trip.calls.length - 1];

export interface DayTrips {
  readonly headings: Map<string, TripHeading>;
  /** The day's trips, and all routes, that are not of the wanted types. */
  readonly otherTrips: Set<string>;
  readonly otherRoutes: Set<string>;
}

/** Tram, metro, rail, cable tram, funicular, monorail, and the extended type for a cable car. */
const RAIL_TYPES = [0, 1, 2, 5, 7, 12, 1701];
/** The extended groups: railway, suburban, urban, metro, underground, tram and funicular. */
const RAIL_HUNDREDS = [1, 3, 4, 5, 6, 9, 14];

/** Of the free text in `TODS_trip_type`. */
const EMPTY_RUN = /dead.?head|pull|non.?revenue|empty/i;

function isWanted(type: number, wanted: RouteTypes): boolean {
  if (wanted === 'rail') return RAIL_TYPES.includes(type) || RAIL_HUNDREDS.includes(Math.floor(type / 100));
  return wanted === 'all' || wanted.includes(type);
}

/** The trips of the given services, without their calls. */
export async function readTrips(tables: Tables, services: Set<string>, types: RouteTypes): Promise<DayTrips> {
  const day: DayTrips = { headings: new Map(), otherTrips: new Set(), otherRoutes: new Set() };
  const routes = new Map<string, { name: string; type?: number }>();
  await tables.read('routes.txt', { columns: ['route_id', 'route_type'] }, (row) => {
    const route = row.id('route_id');
    // A supplement's route for empty runs need have no type.
    const type = row.file !== 'routes.txt' && !row.text('route_type') ? undefined : row.count('route_type');
    if (type !== undefined && !isWanted(type, types)) day.otherRoutes.add(route);
    else
      routes.set(route, {
        name: row.label('route_short_name') ?? row.label('route_long_name') ?? route,
        type,
      });
  });

  const otherBlocks = new Set<string>();
  const where = ['service_id', (service: string) => services.has(service)] as const;
  await tables.read('trips.txt', { columns: ['route_id', 'service_id', 'trip_id'], where }, (row) => {
    const id = row.id('trip_id');
    const route = row.id('route_id');
    if (day.otherRoutes.has(route)) otherBlocks.add(row.text('block_id'));
    if (day.otherRoutes.has(route) || tables.deletes('routes.txt', route)) return void day.otherTrips.add(id);
    const { name, type } = routes.get(route) ?? row.refuse('route_id', 'in routes.txt');
    if (day.headings.has(id)) throw new Refusal(`trip ${id} is listed twice`);
    day.headings.set(id, {
      id,
      route,
      direction: row.label('direction_id'),
      number: trainNumber(row),
      lineName: name,
      routeType: type,
      empty: EMPTY_RUN.test(row.text('tods_trip_type')) || undefined,
      block: row.optionalId('block_id'),
      file: row.file,
      line: row.line,
    });
  });
  for (const { id, routeType, block } of day.headings.values()) {
    if (routeType !== undefined || block === undefined || !otherBlocks.has(block)) continue;
    day.headings.delete(id);
    day.otherTrips.add(id);
  }
  return day;
}

/** Some feeds describe the route in the short name, and some put the train's number on the headsign. */
function trainNumber(row: Row): string | undefined {
  if (/\d/.test(row.text('trip_short_name'))) return row.label('trip_short_name');
  return /^\d+$/.test(row.text('trip_headsign')) ? row.label('trip_headsign') : undefined;
}
