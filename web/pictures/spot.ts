import { useEffect, useEffectEvent } from 'react';
import type { Conflict } from '../../domain/conflict.ts';
import type { Seconds } from '../../domain/time.ts';
import { byDue, dueOf } from '../incidents/grouping.ts';
import { tripKeys } from '../state/focus.ts';
import { extentOf } from './forecast.ts';
import type { Scene } from './scene.ts';
import { whereabouts } from './whereabouts.ts';

/** What a picture must show to have the selection in view. */
export interface Spot {
  readonly during?: readonly [Seconds, Seconds];
  /** A key. */
  readonly trip?: string;
  readonly station?: string;
  /** The first to fall due, of an incident. */
  readonly conflict?: Conflict;
}

function spotOf({ selection, focus, live, now }: Scene): Spot {
  if (selection?.kind === 'station') return { station: selection.id };
  if (selection?.kind === 'unit') {
    const { running, next, station } = whereabouts(live, selection.id, now);
    return { trip: (running ?? next)?.key, station };
  }
  if (selection?.kind === 'trip') {
    const trip = live.trips.get(selection.id);
    if (!trip) return {};
    const during = extentOf(trip);
    return { trip: selection.id, during, station: trip.stations.at(now < during[1] ? 0 : -1) };
  }
  const [conflict] = [...focus.conflicts].flatMap((id) => live.conflicts.get(id) ?? []).sort(byDue);
  if (!conflict) return {};
  const due = dueOf(conflict);
  return { conflict, during: [due, due], trip: tripKeys(conflict)[0], station: conflict.station };
}

/** Calls back once for each selection, and when a hidden picture shows again; so a user may scroll away. */
export function useReveal(scene: Scene, isShown: boolean, reveal: (spot: Spot) => void): void {
  const { selection } = scene;
  const revealSpot = useEffectEvent(() => reveal(spotOf(scene)));
  useEffect(() => {
    if (selection && isShown) revealSpot();
  }, [selection, isShown]);
}
