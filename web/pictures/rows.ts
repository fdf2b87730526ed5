import { useMemo, useState } from 'react';
import type { Conflict } from '../../domain/conflict.ts';
import type { DeskAppointment, DeskDefect, DeskTrip } from '../../domain/desk/types.ts';
import { HOUR } from '../../domain/time.ts';
import { isFiltered } from '../incidents/matching.ts';
import { tripsOfConflict } from '../state/focus.ts';
import type { Picture } from '../state/live.ts';
import { extentOf } from './forecast.ts';
import { isSearched, type Pin, type Scene, tripPasses } from './scene.ts';
import type { TimeScale } from './time-scale.ts';
import { indexOf, nameOf, rowOf, rowsOfTrip, tripsIn, unitOf, unitRow } from './trip-index.ts';
import { whereabouts } from './whereabouts.ts';
import type { Words } from './words.ts';

export type Scope = keyof Words['scopes'];

export const byNumber: (a: string, b: string) => number = new Intl.Collator('en', { numeric: true }).compare;

/** The rows of a conflict's units, and of those of its duties that have none. */
export function rowsOfConflict(picture: Pick<Picture, 'trips'>, conflict: Conflict): string[] {
  const pieces = tripsOfConflict(picture, conflict).flatMap((trip) => trip.pieces);
  const unitless = pieces.filter(({ unit, duty }) => unit === undefined && conflict.duties.includes(duty));
  const named = [...conflict.units.map(unitRow), ...unitless.map(rowOf)];
  return [...new Set(named.length > 0 ? named : pieces.map(rowOf))];
}

/** What stands in each row, apart from its trains. */
export interface Fixtures {
  readonly pins: ReadonlyMap<string, readonly Pin[]>;
  readonly appointments: ReadonlyMap<string, readonly DeskAppointment[]>;
  readonly defects: ReadonlyMap<string, readonly DeskDefect[]>;
}

function byRow<Item>(items: Iterable<Item>, rowsOf: (item: Item) => string[]): Map<string, Item[]> {
  const rows = new Map<string, Item[]>();
  for (const item of items) {
    for (const row of rowsOf(item)) rows.set(row, [...(rows.get(row) ?? []), item]);
  }
  return rows;
}

export function useFixtures({ live, pins }: Scene): Fixtures {
  const { rows } = indexOf(live.trips);
  const ofUnit = ({ unit }: { unit: string }): string[] => [unitRow(unit)];
  // biome-ignore lint/correctness/useExhaustiveDependencies: of the trips, only their rows matter
  return useMemo(
    () => ({
      pins: byRow(pins, ({ conflict }) => rowsOfConflict(live, conflict)),
      appointments: byRow(live.appointments.values(), ofUnit),
      defects: byRow(live.defects.values(), ofUnit),
    }),
    [pins, rows, live.appointments, live.defects],
  );
}

/** The rows that the selection concerns. */
export function rowsInFocus({ live, focus, selection }: Scene): Set<string> {
  if (selection?.kind === 'unit') return new Set([unitRow(selection.id)]);
  if (selection?.kind === 'trip') {
    const trip = live.trips.get(selection.id);
    return new Set(trip && rowsOfTrip(trip));
  }
  const conflicts = [...focus.conflicts].flatMap((id) => live.conflicts.get(id) ?? []);
  return new Set(conflicts.flatMap((conflict) => rowsOfConflict(live, conflict)));
}

/** The rows to show: units by number, and then the duties that lack one around the time shown. */
export function useRows(
  { live, now, filters, selection }: Scene,
  scale: TimeScale,
  scope: Scope,
  { pins }: Fixtures,
  inFocus: ReadonlySet<string>,
): readonly string[] {
  const { rows } = indexOf(live.trips);
  const units = useMemo(() => new Set([...live.units.keys()].sort(byNumber).map(unitRow)), [live.units]);
  const all = useMemo(
    () => [...units, ...[...rows.members.keys()].filter((row) => !units.has(row)).sort(byNumber)],
    [rows, units],
  );

  // To select a train or a unit among the selection's rows does not take the others away.
  const [kept, keep] = useState(inFocus);
  const isWithin =
    scope === 'selection' &&
    (selection?.kind === 'trip' || selection?.kind === 'unit') &&
    [...inFocus].some((row) => kept.has(row));
  if (!isWithin && kept !== inFocus) keep(inFocus);

  const from = scope === 'spares' ? Math.floor(now / 600) * 600 : Math.floor(scale.start / HOUR) * HOUR;
  const to = Math.ceil((scale.start + scale.span) / HOUR) * HOUR;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new forecast is no reason to sift every trip again
  const passing = useMemo(() => {
    const tripsOf = (row: string): DeskTrip[] =>
      [...tripsIn(live.trips, 'rows', [row]).values()].filter((trip) => {
        const [start, end] = extentOf(trip);
        return end >= from && start <= to;
      });
    const { line, station, fleet, search } = filters;
    return all.filter((row) => {
      const unit = unitOf(row);
      const runs = ({ pieces }: DeskTrip): boolean => pieces.some((piece) => piece.unit === unit);
      if (scope === 'spares' && (unit === undefined || tripsOf(row).some(runs))) return false;
      const unitType = unit === undefined ? undefined : live.units.get(unit)?.unitType;
      if (fleet && unitType !== undefined && unitType !== fleet) return false;
      const ofTrips = { ...filters, search: isSearched(filters, nameOf(row)) ? '' : search };
      const needsTrip = line || station || ofTrips.search || (fleet && !unitType);
      if (!needsTrip && (unit !== undefined || scope === 'conflicts')) return true;
      const trips = tripsOf(row);
      if (trips.length > 0 || unit === undefined) return trips.some((trip) => tripPasses(ofTrips, trip));
      return !line && !ofTrips.search && station !== '' && whereabouts(live, unit, to).station === station;
    });
  }, [all, filters, scope, from, to]);

  return useMemo(() => {
    if (scope === 'selection' && selection) return all.filter((row) => kept.has(row) || inFocus.has(row));
    if (scope === 'conflicts' || filters.kind) return passing.filter((row) => pins.has(row));
    if (scope === 'spares' || isFiltered(filters) || passing.length === all.length) return passing;
    // A selected duty has its row before the chart has panned to it.
    const shown = new Set([...passing, ...inFocus]);
    return all.filter((row) => shown.has(row));
  }, [all, passing, scope, filters, pins, selection, kept, inFocus]);
}
