import { useMemo } from 'react';
import type { Conflict } from '../../domain/conflict.ts';
import { SEVERITY_RANK } from '../../domain/desk/incidents.ts';
import type { DeskTrip } from '../../domain/desk/types.ts';
import { HOUR, type Seconds } from '../../domain/time.ts';
import { dueOf } from '../incidents/grouping.ts';
import { matcherOf } from '../incidents/matching.ts';
import { stationName } from '../incidents/titles.ts';
import { type Clock, useClock, useWords } from '../language.ts';
import { type Focus, useFocus } from '../state/focus.ts';
import { type Live, type Picture, useLive } from '../state/live.ts';
import { useTrial } from '../state/trial.ts';
import { type Filters, type Selection, useView } from '../state/view.ts';
import { indexOf } from './trip-index.ts';
import { WORDS, type Words } from './words.ts';

/** A conflict as the pictures show it, with what the what-if would do to it. */
export interface Pin {
  readonly conflict: Conflict;
  readonly due: Seconds;
  readonly trial?: 'opens' | 'closes';
}

/** All that the pictures draw from. They share one, so that they cannot disagree. */
export interface Scene {
  readonly live: Live;
  /** The service's clock or, until it has one, the start of the plan. */
  readonly now: Seconds;
  readonly selection: Selection | undefined;
  readonly focus: Focus;
  readonly filters: Filters;
  /** The worst come last, to be drawn on top. */
  readonly pins: readonly Pin[];
  readonly clock: Clock;
  readonly words: Words;
}

export function useScene(): Scene {
  const live = useLive();
  const { selection, filters } = useView();
  const focus = useFocus();
  const trial = useTrial((whatIf) => (live.connection === 'past' ? undefined : whatIf.answer));
  const clock = useClock();
  const words = useWords(WORDS);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new forecast changes no trip's line or number
  const pins = useMemo(() => {
    const closed = new Set(trial?.closed.map(({ id }) => id));
    const opened = trial?.opened.filter(({ id }) => !live.conflicts.has(id)) ?? [];
    const pin = (conflict: Conflict, trial: Pin['trial']): Pin => ({ conflict, due: dueOf(conflict), trial });
    return [...live.conflicts.values()]
      .filter(matcherOf(filters, live))
      .map((conflict) => pin(conflict, closed.has(conflict.id) ? 'closes' : undefined))
      .concat(opened.map((conflict) => pin(conflict, 'opens')))
      .sort((a, b) => SEVERITY_RANK[a.conflict.severity] - SEVERITY_RANK[b.conflict.severity]);
  }, [live.conflicts, trial, filters]);
  const now = live.now || startOfPlan(live);
  return { live, now, selection, focus, filters, pins, clock, words };
}

function startOfPlan({ trips }: Picture): Seconds {
  const hours = [...indexOf(trips).hours.members.keys()].map(Number);
  return hours.length > 0 ? Math.min(...hours) * HOUR : 0;
}

export function trainName({ live, words }: Scene, trip: DeskTrip): string {
  const ends = [trip.stations[0], trip.stations[trip.stations.length - 1]];
  const name = (trip.empty ? words.emptyRun : words.train)(trip.number);
  return `${name}, ${ends.map((station) => stationName(live, station)).join(' – ')}`;
}

export function pinName({ words }: Scene, { conflict, trial }: Pin): string {
  return trial ? `${words.signs[trial]}: ${conflict.message}` : conflict.message;
}

export function isSearched({ search }: Filters, number: string | undefined): boolean {
  return number?.toLowerCase().includes(search.trim().toLowerCase()) ?? false;
}

export function tripPasses(filters: Filters, trip: DeskTrip): boolean {
  const { line, station, fleet, search } = filters;
  return (
    (!line || trip.line === line) &&
    (!station || trip.stations.includes(station)) &&
    (!fleet || trip.pieces.some(({ unitType }) => unitType === fleet)) &&
    (!search || isSearched(filters, trip.number) || trip.pieces.some(({ unit }) => isSearched(filters, unit)))
  );
}

/** A whole incident's rings would hide the picture, and its trains are marked already. */
export function isRinged({ focus, selection }: Scene, { conflict }: Pin): boolean {
  return selection?.kind !== 'incident' && focus.conflicts.has(conflict.id);
}

/** A selected unit brings its trains into focus. */
export function isInFocus({ focus, selection }: Scene, key: string, trip: DeskTrip): boolean {
  return (
    focus.trips.has(key) ||
    (selection?.kind === 'unit' && trip.pieces.some(({ unit }) => unit === selection.id))
  );
}
