import { useMemo, useState } from 'react';
import type { DeskTrip } from '../../domain/desk/types.ts';
import { type Axis, axisOf, longestOf } from './line-geometry.ts';
import { byNumber } from './rows.ts';
import type { Scene } from './scene.ts';
import type { Spot } from './spot.ts';
import { indexOf, tripsIn } from './trip-index.ts';

interface Choice {
  readonly line?: string;
  /** The trip whose route is drawn, where the line's longest would not do. */
  readonly along?: DeskTrip;
}

export interface LineChoice extends Choice {
  readonly lines: readonly string[];
  readonly axis?: Axis;
  choose(line: string): void;
  /** Turns to a line that shows the spot, unless this one does. */
  reveal(spot: Spot): void;
}

/** Which line the diagram shows: the last that was chosen, filtered by or selected. */
export function useLineChoice({ live, filters }: Scene): LineChoice {
  const { trips, stations, paths } = live;
  const groups = indexOf(trips).lines;
  const lines = useMemo(() => [...groups.members.keys()].sort(byNumber), [groups]);
  const [choice, setChoice] = useState<Choice & { readonly filter: string }>();
  const chosen: Choice = choice?.filter === filters.line || !filters.line ? (choice ?? {}) : {};
  const isValid = chosen.along !== undefined || groups.members.has(chosen.line ?? '');
  const { line, along }: Choice = isValid ? chosen : { line: filters.line || lines[0] };
  const choose = (next: Choice): void => setChoice({ ...next, filter: filters.line });

  const longest = (of: string | undefined): DeskTrip | undefined =>
    longestOf(live, tripsIn(trips, 'lines', of === undefined ? [] : [of]).values());
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new forecast changes no route
  const axis = useMemo(() => {
    const trip = along ?? longest(line);
    return trip && axisOf(live, trip);
  }, [line, along, groups, stations, paths]);

  function reveal({ trip: key, station }: Spot): void {
    const covers = (by: Axis | undefined, all: readonly string[]): boolean =>
      all.every((each) => by?.shares.has(each));
    if (key === undefined && (station === undefined || covers(axis, [station]))) return;
    const trip = key ? trips.get(key) : longestOf(live, tripsIn(trips, 'stations', [station ?? '']).values());
    if (!trip || covers(axis, trip.stations)) return;
    const usual = longest(trip.line);
    choose({
      line: trip.line,
      along: usual && covers(axisOf(live, usual), trip.stations) ? undefined : trip,
    });
  }

  return { lines, line, along, axis, choose: (next) => choose({ line: next }), reveal };
}
