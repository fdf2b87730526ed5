import type { Conflict } from '../../domain/conflict.ts';
import type { DeskTrip } from '../../domain/desk/types.ts';
import { tripsOfConflict } from '../state/focus.ts';
import type { Picture } from '../state/live.ts';
import type { Filters } from '../state/view.ts';
import { isOfSource } from './titles.ts';

export function isFiltered(filters: Filters): boolean {
  return Object.values(filters).some((filter) => filter.trim() !== '');
}

export function matcherOf(
  { line, station, fleet, kind, search }: Filters,
  picture: Pick<Picture, 'trips' | 'units'>,
): (conflict: Conflict) => boolean {
  const sought = search.trim().toLowerCase();
  const found = (text: string): boolean => text.toLowerCase().includes(sought);
  const tripsOf = (conflict: Conflict): DeskTrip[] => tripsOfConflict(picture, conflict);
  // A duty without a unit still has a type.
  const ofFleet = (conflict: Conflict): boolean =>
    conflict.units.some((unit) => picture.units.get(unit)?.unitType === fleet) ||
    (conflict.trips.length > 0 ? tripsOf(conflict) : [...picture.trips.values()]).some(({ pieces }) =>
      pieces.some(({ duty, unitType }) => unitType === fleet && conflict.duties.includes(duty)),
    );
  const ofLine = (conflict: Conflict): boolean =>
    conflict.trips.length > 0
      ? tripsOf(conflict).some((trip) => trip.line === line)
      : [...picture.trips.values()].some(
          (trip) => trip.line === line && trip.stations.includes(conflict.station),
        );
  const inPart = (conflict: Conflict): boolean =>
    (!station || conflict.station === station) &&
    (!line || ofLine(conflict)) &&
    (!fleet || ofFleet(conflict));
  // A silent source may hide a conflict anywhere, so no filter on a part of the railway hides it.
  return (conflict) =>
    (!kind || conflict.kind === kind) &&
    (isOfSource(conflict) || inPart(conflict)) &&
    (!sought || conflict.units.some(found) || tripsOf(conflict).some(({ number }) => found(number)));
}
