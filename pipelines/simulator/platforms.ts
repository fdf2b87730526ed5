import { MINUTE, type Seconds } from '../../domain/time.ts';
import { type Diagram, type Hop, isThrough } from './day.ts';
import type { Station } from './stations.ts';

export interface Platform {
  readonly platform: string;
  length: number;
}

/** A train at a platform: passing through, or turning from one trip into another. */
interface Stay {
  readonly station: Station;
  readonly arriving?: Hop;
  readonly leaving?: Hop;
  readonly start: Seconds;
  readonly end: Seconds;
}

/** Between one train's departure and the next one's arrival. */
const MARGIN = 5 * MINUTE;
/** A unit that has this long between two trips goes to the sidings. */
export const STABLING_TIME = 30 * MINUTE;
const SPARE_METRES = 30;

/**
 * Gives each call the first free platform for its direction, and builds one where none is free. A train
 * that turns keeps its platform.
 */
export function allocatePlatforms(diagrams: readonly Diagram[]): Map<Station, Platform[]> {
  const stations = new Map<Station, (Platform & { towards: Station; freeAt: Seconds })[]>();
  for (const { station, arriving, leaving, start, end } of staysOf(diagrams)) {
    const platforms = stations.get(station) ?? [];
    const towards = (leaving?.stage.path.stations[1] ?? arriving?.stage.path.stations.at(-2)) as Station;
    let free = platforms.find((each) => each.towards === towards && each.freeAt <= start);
    if (!free) {
      free = { platform: String(platforms.length + 1), length: 0, towards, freeAt: start };
      stations.set(station, [...platforms, free]);
    }
    const longest = Math.max(lengthOf(arriving), lengthOf(leaving));
    free.length = Math.max(free.length, Math.ceil(longest / 10) * 10 + SPARE_METRES);
    free.freeAt = end + MARGIN;
    if (arriving) arriving.trip.platforms[arriving.call + 1] = free.platform;
    if (leaving) leaving.trip.platforms[leaving.call] = free.platform;
  }
  return stations;
}

/** The planned length of the train on a hop. */
export function lengthOf(hop: Hop | undefined): number {
  return hop?.diagrams.reduce((sum, { type }) => sum + type.length, 0) ?? 0;
}

/** In order of arrival. */
function staysOf(diagrams: readonly Diagram[]): Stay[] {
  const stays: Stay[] = [];
  const add = (station: Station, arriving?: Hop, leaving?: Hop): void => {
    const start = arriving?.arrival ?? (leaving as Hop).departure - MINUTE;
    stays.push({ station, arriving, leaving, start, end: leaving?.departure ?? start + MINUTE });
  };
  for (const { hops } of diagrams.filter(({ isExtra }) => !isExtra)) {
    for (const [index, hop] of hops.entries()) {
      const [before, after] = [hops[index - 1], hops[index + 1]];
      if (!before || !keepsPlatform(before, hop)) add(hop.stage.path.from, undefined, hop);
      add(hop.stage.path.to, hop, after && keepsPlatform(hop, after) ? after : undefined);
    }
  }
  return stays.sort((a, b) => a.start - b.start);
}

function keepsPlatform(before: Hop, after: Hop): boolean {
  return isThrough(before, after) || after.departure - before.arrival < STABLING_TIME;
}
