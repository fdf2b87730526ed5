import TinyQueue from 'tinyqueue';
import { wayKey } from '../facts/network.ts';
import type { Blockage, Trip } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import type { Obstacle, Track } from './types.ts';

/** Added to each section, so that a direct one wins from a chain of the same length. */
const TIE_METRES = 0.001;

/** The stations on the shortest path, both ends included. It is the same in both directions. */
function shortestPath(railway: Railway, from: string, to: string): string[] | undefined {
  if (from > to) return shortestPath(railway, to, from)?.reverse();
  type Step = { station: string; metres: number; previous?: Step };
  const queue = new TinyQueue<Step>([{ station: from, metres: 0 }], (a, b) => a.metres - b.metres);
  const reached = new Set<string>();
  for (let step = queue.pop(); step; step = queue.pop()) {
    if (step.station === to) {
      const stations: string[] = [];
      for (let back: Step | undefined = step; back; back = back.previous) stations.push(back.station);
      return stations.reverse();
    }
    if (reached.has(step.station)) continue;
    reached.add(step.station);
    for (const section of railway.junctions.get(step.station)?.sections ?? []) {
      queue.push({ station: section.to, metres: step.metres + section.metres + TIE_METRES, previous: step });
    }
  }
  return undefined;
}

function ways(stations: readonly string[]): string[] {
  return stations.slice(1).map((to, index) => wayKey(stations[index], to));
}

/** The track of a hop. */
export function pathBetween(railway: Railway, from: string, to: string): Track {
  const stations = shortestPath(railway, from, to) ?? [from, to];
  return { covers: [...stations, ...ways(stations)] };
}

/** The track that a blockage closes: none if it closes a platform, or lies where no track is known. */
export function closureOf(railway: Railway, { from, to, oneWay, platform }: Blockage): Track {
  if (platform !== undefined || !railway.junctions.get(from)) return { covers: [] };
  if (to === undefined) return { covers: [from] };
  const stations = shortestPath(railway, from, to) ?? [];
  return { covers: [...ways(stations), ...(oneWay ? [] : ways(stations.toReversed()))] };
}

/** The keys of the trips that have a hop on a way. */
export function tripsOn({ facts }: Railway, way: string): string[] {
  const [from, to] = way.split('\n');
  const byStation = facts.trips.hash('station');
  const [few, many] = [byStation.keys(from), byStation.keys(to)].sort((a, b) => a.size - b.size);
  return [...few].filter((key) => many.has(key));
}

/** Every blockage on a trip's track, lifted ones too, in order of hop and blockage. */
export function obstaclesOf({ facts, paths, closures }: Railway, { stations }: Trip): Obstacle[] {
  const obstacles: Obstacle[] = [];
  if (closures.size === 0) return obstacles;
  const closing = closures.hash('covers');
  for (let hop = 0; hop + 1 < stations.length; hop++) {
    const found: string[] = [];
    for (const part of paths.get(wayKey(stations[hop], stations[hop + 1]))?.covers ?? [stations[hop]]) {
      for (const key of closing.keys(part)) if (!found.includes(key)) found.push(key);
    }
    for (const blockage of facts.blockages.values(found.sort())) obstacles.push({ hop, blockage });
  }
  return obstacles;
}
