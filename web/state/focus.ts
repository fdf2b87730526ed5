import { useMemo } from 'react';
import type { Conflict } from '../../domain/conflict.ts';
import { incidentOf } from '../../domain/desk/incidents.ts';
import type { DeskTrip } from '../../domain/desk/types.ts';
import { type Picture, useLive } from './live.ts';
import { useView } from './view.ts';

/** All that the selection concerns, which every view marks. Trips are keys. */
export type Focus = Readonly<Record<'conflicts' | 'trips' | 'units' | 'stations', ReadonlySet<string>>>;

export function tripKeys({ date, trips }: Conflict): string[] {
  return trips.map((trip) => `${date}/${trip}`);
}

export function tripsOfConflict({ trips }: Pick<Picture, 'trips'>, conflict: Conflict): DeskTrip[] {
  return tripKeys(conflict).flatMap((key) => trips.get(key) ?? []);
}

export function useFocus(): Focus {
  const selection = useView((view) => view.selection);
  const conflicts = useLive((live) => live.conflicts);
  const trip = useLive((live) => (selection?.kind === 'trip' ? live.trips.get(selection.id) : undefined));
  return useMemo(() => {
    const { kind, id = '' } = selection ?? {};
    const concerns = (conflict: Conflict): boolean =>
      (kind === 'incident' && incidentOf(conflict.cause) === id) ||
      (kind === 'conflict' && conflict.id === id) ||
      (kind === 'trip' && tripKeys(conflict).includes(id)) ||
      (kind === 'unit' && conflict.units.includes(id)) ||
      (kind === 'station' && conflict.station === id);
    const concerned = kind ? [...conflicts.values()].filter(concerns) : [];
    const spread = kind === 'incident' || kind === 'conflict' ? concerned : [];
    const tripUnits = trip?.pieces.flatMap(({ unit }) => unit ?? []) ?? [];
    return {
      conflicts: new Set(concerned.map((conflict) => conflict.id)),
      trips: new Set(kind === 'trip' ? [id] : spread.flatMap(tripKeys)),
      units: new Set(kind === 'unit' ? [id] : [...tripUnits, ...spread.flatMap(({ units }) => units)]),
      stations: new Set(kind === 'station' ? [id] : spread.map(({ station }) => station)),
    };
  }, [selection, conflicts, trip]);
}
