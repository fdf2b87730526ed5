import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import type { Line } from './lines.ts';
import { type Station, stationsOf } from './stations.ts';
import { type Path, type Section, shortestPath } from './tracks.ts';

/** What every train of a line does between two calls. Times count from its first departure. */
export interface Stage {
  readonly path: Path;
  readonly departure: Seconds;
  readonly arrival: Seconds;
}

export interface Route {
  readonly line: Line;
  readonly out: readonly Stage[];
  readonly back: readonly Stage[];
  readonly duration: Seconds;
  /** The empty runs from the depot, and back to it. */
  readonly depot?: readonly [Stage, Stage];
}

/** The big stations: trains stop longer here, and spares stand by. */
export const hubs: ReadonlySet<Station> = new Set(
  stationsOf('AH AMF AMR ASD BD DDR DV EHV ES GN GVC HT LEDN LW MT NM RSD RTD SHL UT ZL ZP'),
);

const KM_PER_HOUR = { Intercity: 130, Sprinter: 115 };
const STARTING_AND_BRAKING = 70;

/** Some lines, and the infrastructure that they need. It never changes, so copies of a railway share it. */
export class Network {
  readonly routes: readonly Route[];
  /** Every section in use, with the number of routes over it, counting each direction. */
  readonly sections = new Map<Section, number>();
  /** Only termini state one. */
  readonly minTurnarounds = new Map<Station, Seconds>();

  constructor(lines: readonly Line[]) {
    this.routes = lines.map((line) => this.#route(line));
  }

  /** The time that a unit needs at a station between two trips. */
  turnTime(station: Station): Seconds {
    return this.minTurnarounds.get(station) ?? 3 * MINUTE;
  }

  couplesAt(station: Station): boolean {
    return hubs.has(station) || this.minTurnarounds.has(station);
  }

  #route(line: Line): Route {
    const stops = stopsOf(line);
    for (const terminus of [stops[0], stops[stops.length - 1]]) {
      this.minTurnarounds.set(terminus, (hubs.has(terminus) ? 5 : 4) * MINUTE);
    }
    const out = this.#stages(line, stops);
    const back = this.#stages(line, stops.toReversed());
    const route = { line, out, back, duration: out[out.length - 1].arrival };
    if (!line.depot) return route;
    const ends = [...stationsOf(line.depot), stops[0]];
    return { ...route, depot: [this.#stages(line, ends)[0], this.#stages(line, ends.toReversed())[0]] };
  }

  #stages(line: Line, stops: Station[]): Stage[] {
    const paths = pathsAlong(stops);
    let time = 0;
    return paths.map((path) => {
      for (const section of path.sections) this.sections.set(section, (this.sections.get(section) ?? 0) + 1);
      const running = (path.km / KM_PER_HOUR[line.kind]) * HOUR + STARTING_AND_BRAKING;
      const departure = time;
      const arrival = departure + Math.round(running / MINUTE) * MINUTE;
      time = arrival + (hubs.has(path.to) ? 3 : 1) * MINUTE;
      return { path, departure, arrival };
    });
  }
}

function stopsOf({ kind, via }: Line): Station[] {
  const listed = stationsOf(via);
  if (kind === 'Intercity') return listed;
  return [listed[0], ...pathsAlong(listed).flatMap((path) => path.stations.slice(1))];
}

function pathsAlong(stations: Station[]): Path[] {
  return stations.slice(1).map((to, index) => shortestPath(stations[index], to));
}
