import TinyQueue from 'tinyqueue';
import { metresBetween, type Position } from '../../domain/geography.ts';
import { corridors } from './corridors.ts';
import { type Station, stationsOf } from './stations.ts';

export interface Section {
  readonly from: Station;
  readonly to: Station;
  readonly km: number;
}

/** The track between two stations. `stations` has both ends, and all that lie between them. */
export interface Path {
  readonly from: Station;
  readonly to: Station;
  readonly km: number;
  readonly stations: readonly Station[];
  readonly sections: readonly Section[];
}

/** How much longer track is than the straight line. */
const WINDING = 1.06;

const sectionsAt = new Map<Station, Section[]>();
for (const stations of corridors.map(stationsOf)) {
  for (const [index, to] of stations.slice(1).entries()) {
    const from = stations[index];
    const section = { from, to, km: Math.round((metresBetween(from, to) * WINDING) / 10) / 100 };
    for (const end of [from, to]) sectionsAt.getOrInsert(end, []).push(section);
  }
}

export function shortestPath(from: Station, goal: Station): Path {
  const start: Path = { from, to: from, km: 0, stations: [from], sections: [] };
  const paths = new TinyQueue([start], (a, b) => a.km - b.km);
  const reached = new Set<Station>();
  for (let path = paths.pop(); path; path = paths.pop()) {
    if (path.to === goal) return path;
    if (reached.has(path.to)) continue;
    reached.add(path.to);
    for (const section of sectionsAt.get(path.to) ?? []) paths.push(extend(path, section));
  }
  throw new Error(`no track joins ${from.code} to ${goal.code}`);
}

function extend({ from, to: end, km, stations, sections }: Path, section: Section): Path {
  const to = section.from === end ? section.to : section.from;
  return { from, to, km: km + section.km, stations: [...stations, to], sections: [...sections, section] };
}

/** How far along a path a train has left one of its sections behind. */
export function kmToClear({ sections }: Path, section: Section): number {
  return sections.slice(0, sections.indexOf(section) + 1).reduce((sum, { km }) => sum + km, 0);
}

export function positionAlong({ stations, sections, to }: Path, km: number): Position {
  let left = km;
  for (const [index, section] of sections.entries()) {
    if (left < section.km) {
      const [a, b, share] = [stations[index], stations[index + 1], left / section.km];
      return { lat: a.lat + (b.lat - a.lat) * share, lon: a.lon + (b.lon - a.lon) * share };
    }
    left -= section.km;
  }
  return to;
}
