import type { Conflict } from '../../domain/conflict.ts';
import type { DeskTrip } from '../../domain/desk/types.ts';
import { tripKeys } from '../state/focus.ts';
import type { Picture } from '../state/live.ts';
import type { Filters } from '../state/view.ts';

export function isFiltered(filters: Filters): boolean {
  return Object.values(filters).some((filter) => filter.trim() !== '');
}

export function matcherOf(
  { line, station, fleet, kind, search }: Filters,
  picture: Pick<Picture, 'trips' | 'units'>,
): (conflict: Conflict) => boolean {
  const sought = search.trim().toLowerCase();
  const found = (text: string): boolean => text.toLowerCase().includes(sought);
  const tripsOf = (conflict: Conflict): DeskTrip[] =>
    tripKeys(conflict).flatMap((key) => picture.trips.get(key) ?? []);
  // A duty without a unit still has a type.
  const ofFleet = (conflict: Conflict): boolean =>
    conflict.units.some((unit) => picture.units.get(unit)?.unitType === fleet) ||
    tripsOf(conflict).some(({ pieces }) =>
      pieces.some(({ duty, unitType }) => unitType === fleet && conflict.duties.includes(duty)),
    );
  return (conflict) =>
    (!kind || conflict.kind === kind) &&
    (!station || conflict.station === station) &&
    (!line || tripsOf(conflict).some((trip) => trip.line === line)) &&
    (!fleet || ofFleet(conflict)) &&
    (!sought || conflict.units.some(found) || tripsOf(conflict).some(({ number }) => found(number)));
}
