import TinyQueue from 'tinyqueue';
import { sectionKey, wayKey } from '../facts/network.ts';
import type { Blockage, Trip } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import { knownMetres } from './junctions.ts';
import type { Obstacle, Path, Track } from './types.ts';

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

/** The stations on the track of a hop. */
export function routeBetween(railway: Railway, from: string, to: string): string[] {
  return shortestPath(railway, from, to) ?? [from, to];
}

export function pathAlong(railway: Railway, stations: readonly string[]): Path {
  const { facts, junctions } = railway;
  const steps = stations.slice(1).map((to, index) => ({ from: stations[index], to }));
  const weights = steps.map(
    ({ from, to }) => junctions.get(from)?.sections.find((section) => section.to === to)?.metres || 1,
  );
  const share = (count: number): number => sum(weights.slice(0, count)) / sum(weights);
  const metres = steps.map(({ from, to }) => knownMetres(railway, from, to));
  const positions = stations.map((station) => facts.stations.get(station)?.position);
  return {
    covers: [...stations, ...ways(stations)],
    stations,
    stretches: steps.map(({ from, to }, index) => {
      const section = sectionKey(from, to);
      const { singleTrack, requires } = facts.sections.get(section) ?? {};
      return { section, from, to, enters: share(index), leaves: share(index + 1), singleTrack, requires };
    }),
    metres: metres.every((part) => part !== undefined) ? sum(metres) : undefined,
    positions:
      positions[0] &&
      positions.at(-1) &&
      positions.flatMap((position) => (position ? [position.lat, position.lon] : [])),
  };
}

function sum(parts: readonly number[]): number {
  return parts.reduce((whole, part) => whole + part, 0);
}

/** By hop. A hop from a station to itself has no track. */
export function pathsOf(railway: Railway, { stations }: Trip): Path[] {
  return ways(stations).map((way, hop) => railway.paths.get(way) ?? pathAlong(railway, [stations[hop]]));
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
export function obstaclesOf(railway: Railway, trip: Trip): Obstacle[] {
  return railway.closures.size > 0 ? obstaclesOn(railway, pathsOf(railway, trip)) : [];
}

export function obstaclesOn({ facts, closures }: Railway, paths: readonly Path[]): Obstacle[] {
  const obstacles: Obstacle[] = [];
  const closing = closures.hash('covers');
  for (let hop = 0; hop < paths.length && closures.size > 0; hop++) {
    let found: string[] | undefined;
    for (const part of paths[hop].covers) {
      const keys = closing.keys(part);
      if (keys.size > 0) found = [...new Set([...(found ?? []), ...keys])];
    }
    if (found) for (const blockage of facts.blockages.values(found.sort())) obstacles.push({ hop, blockage });
  }
  return obstacles;
}
