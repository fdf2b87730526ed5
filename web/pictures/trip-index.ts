import type { DeskPiece, DeskTrip } from '../../domain/desk/types.ts';
import { HOUR, type Seconds } from '../../domain/time.ts';
import { extentOf } from './forecast.ts';

type Trips = ReadonlyMap<string, DeskTrip>;

/** Keys of trips by group. The object is replaced when a trip joins or leaves a group; `members` is not. */
export interface Groups {
  readonly members: Map<string, Set<string>>;
}

/** A row of the duty chart is a unit, or a duty for as far as it has none. */
export const unitRow = (unit: string): string => `u${unit}`;
const dutyRow = (duty: string): string => `d${duty}`;
export const rowOf = ({ unit, duty }: DeskPiece): string =>
  unit === undefined ? dutyRow(duty) : unitRow(unit);
export const rowsOfTrip = ({ pieces, gaps = [] }: DeskTrip): string[] => [...pieces, ...gaps].map(rowOf);
export const unitOf = (row: string): string | undefined => (row.startsWith('u') ? row.slice(1) : undefined);
export const nameOf = (row: string): string => row.slice(1);

function hoursBetween(start: Seconds, end: Seconds): string[] {
  const first = Math.floor(start / HOUR);
  return Array.from({ length: Math.floor(end / HOUR) - first + 1 }, (_, hour) => String(first + hour));
}

const GROUPINGS = {
  rows: rowsOfTrip,
  lines: (trip: DeskTrip) => (trip.line === undefined ? [] : [trip.line]),
  stations: (trip: DeskTrip) => trip.stations,
  hours: (trip: DeskTrip) => hoursBetween(...extentOf(trip)),
};

type Grouping = keyof typeof GROUPINGS;

const index: Record<Grouping, Groups> = {
  rows: { members: new Map() },
  lines: { members: new Map() },
  stations: { members: new Map() },
  hours: { members: new Map() },
};
let indexed: Trips = new Map();

function regroup(key: string, before: DeskTrip | undefined, after: DeskTrip | undefined): void {
  for (const grouping of Object.keys(GROUPINGS) as Grouping[]) {
    const [left, joined] = [before, after].map((trip) => (trip ? GROUPINGS[grouping](trip) : []));
    if (left.length === joined.length && left.every((group, at) => group === joined[at])) continue;
    const { members } = index[grouping];
    for (const group of left) {
      members.get(group)?.delete(key);
      if (members.get(group)?.size === 0) members.delete(group);
    }
    for (const group of joined) members.set(group, (members.get(group) ?? new Set<string>()).add(key));
    index[grouping] = { members };
  }
}

/** Brings the one index up to these trips, at the cost of those that differ from the last ones given. */
export function indexOf(trips: Trips): Readonly<Record<Grouping, Groups>> {
  if (trips === indexed) return index;
  let kept = 0;
  for (const [key, trip] of trips) {
    const before = indexed.get(key);
    if (before) kept++;
    if (before !== trip) regroup(key, before, trip);
  }
  if (kept < indexed.size) {
    for (const [key, trip] of indexed) if (!trips.has(key)) regroup(key, trip, undefined);
  }
  indexed = trips;
  return index;
}

/** The trips in any of some groups, by key. */
export function tripsIn(trips: Trips, grouping: Grouping, groups: Iterable<string>): Map<string, DeskTrip> {
  const { members } = indexOf(trips)[grouping];
  const found = new Map<string, DeskTrip>();
  for (const group of groups) {
    for (const key of members.get(group) ?? []) found.set(key, trips.get(key) as DeskTrip);
  }
  return found;
}

/** The trips that run in any clock hour from one time to another. */
export function tripsAround(trips: Trips, start: Seconds, end: Seconds): Map<string, DeskTrip> {
  return tripsIn(trips, 'hours', hoursBetween(start, end));
}
