import TinyQueue from 'tinyqueue';
import { runningTimes } from '../derived/junctions.ts';
import type { Junction, Run } from '../derived/types.ts';
import { wayKey } from '../facts/network.ts';
import type { Railway } from '../railway.ts';
import { HOUR, type Seconds } from '../time.ts';

const LONGEST_EMPTY_RUN = 2 * HOUR;

/** The quickest way from a station to a destination. */
export interface Route {
  readonly station: string;
  readonly seconds: Seconds;
  readonly onward?: Route;
}

/** Reading every trip is too slow for each search, so running times last until a station's ways out change. */
const running = new WeakMap<Junction, ReadonlyMap<string, Seconds>>();

/** Routes and distances, for one search. */
export class Routes {
  readonly #railway: Railway;
  readonly #now: Seconds;
  readonly #routes = new Map<string, Map<string, Route>>();

  constructor(railway: Railway, now: Seconds) {
    this.#railway = railway;
    this.#now = now;
  }

  /** By station: the route over the plan's hops, at their shortest running times, that avoids every blockage. */
  to(destination: string): ReadonlyMap<string, Route> {
    return this.#routes.getOrInsertComputed(destination, () => this.#explore(destination));
  }

  /** The length of a trip's track between two calls. */
  km({ trip: { stations } }: Pick<Run, 'trip'>, from: number, to: number): number {
    const { paths, junctions } = this.#railway;
    let metres = 0;
    for (let call = from; call < to; call++) {
      const track = paths.get(wayKey(stations[call], stations[call + 1]))?.covers ?? [];
      for (const [index, part] of track.entries()) {
        metres +=
          junctions.get(part)?.sections.find((section) => section.to === track[index + 1])?.metres ?? 0;
      }
    }
    return metres / 1000;
  }

  #explore(destination: string): Map<string, Route> {
    const routes = new Map<string, Route>();
    const queue = new TinyQueue<Route>(
      [{ station: destination, seconds: 0 }],
      (a, b) => a.seconds - b.seconds,
    );
    for (let onward = queue.pop(); onward && onward.seconds <= LONGEST_EMPTY_RUN; onward = queue.pop()) {
      if (routes.has(onward.station)) continue;
      routes.set(onward.station, onward);
      for (const [station, seconds] of this.#runningTimes(onward.station)) {
        if (routes.has(station) || this.#isBlocked(station, onward.station)) continue;
        queue.push({ station, seconds: onward.seconds + seconds, onward });
      }
    }
    return routes;
  }

  #runningTimes(station: string): ReadonlyMap<string, Seconds> {
    const { junctions, facts } = this.#railway;
    const junction = junctions.get(station);
    if (!junction) return new Map();
    return running.getOrInsertComputed(junction, () =>
      runningTimes(station, facts.trips.find('station', station)),
    );
  }

  #isBlocked(from: string, to: string): boolean {
    const { paths, closures, facts } = this.#railway;
    return (paths.get(wayKey(from, to))?.covers ?? []).some((part) =>
      facts.blockages
        .values(closures.hash('covers').keys(part))
        .some(({ liftedAt, end = Infinity }) => liftedAt === undefined && end > this.#now),
    );
  }
}
