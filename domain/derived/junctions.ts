import { arrivalAt, departureFrom } from '../facts/calls.ts';
import { sectionKey } from '../facts/network.ts';
import type { Trip } from '../facts/types.ts';
import { type Railway, straightMetres } from '../railway.ts';
import type { Seconds } from '../time.ts';
import type { Junction } from './types.ts';

/** 80 km/h, to weigh running times against distances where only some stations have a position. */
const METRES_PER_SECOND = 22;

/** For a set section that has no `km`, no positions and no trip over it. */
const UNKNOWN_METRES = 5000;

/** How many are remembered. A national plan has under 2,000. */
const MAX_PATTERNS = 20_000;
const modelsByPattern = new Map<string, Trip>();
const modelsByTrip = new WeakMap<Trip, Trip>();

/**
 * The sections at a station: those that were set, and those that hops imply. A hop implies none if set
 * sections already join its stations, or if some trip goes between them by way of other stations.
 */
export function junctionAt(railway: Railway, station: string): Junction | undefined {
  const trips = [...new Set(railway.facts.trips.find('station', station).map(modelOf))];
  const running = runningTimes(station, trips);
  const set = setNeighbours(railway, station);
  if (running.size === 0 && set.length === 0) return undefined;

  const implied = new Set([...running.keys()].filter((to) => !joinedBySetSections(railway, station, to)));
  for (const trip of trips) {
    if (implied.size === 0) break;
    for (const [from, to, far] of longerWays(trip, station, implied)) {
      if (followsSameTrack(railway, trip, from, to, running.get(far) as Seconds)) implied.delete(far);
    }
  }
  return {
    neighbours: [...running.keys()].sort(),
    sections: [...set, ...implied].sort().map((to) => {
      const seconds = running.get(to);
      const byTime = seconds === undefined ? UNKNOWN_METRES : seconds * METRES_PER_SECOND;
      return { to, metres: knownMetres(railway, station, to) ?? byTime };
    }),
  };
}

/** One trip stands for all that have its stations and running times, on any day, since they imply the same. */
function modelOf(trip: Trip): Trip {
  let model = modelsByTrip.get(trip);
  if (!model) {
    const { stations } = trip;
    const pattern = `${stations.join('\n')}\n\n${stations.slice(1).map((_, hop) => runningSeconds(trip, hop))}`;
    if (modelsByPattern.size >= MAX_PATTERNS) modelsByPattern.clear();
    model = modelsByPattern.get(pattern) ?? trip;
    modelsByPattern.set(pattern, model);
    modelsByTrip.set(trip, model);
  }
  return model;
}

function runningSeconds({ times }: Trip, hop: number): Seconds {
  return times[arrivalAt(hop + 1)] - times[departureFrom(hop)];
}

/** The shortest planned running time to each station that is one hop away, in either direction. */
export function runningTimes(station: string, trips: readonly Trip[]): Map<string, Seconds> {
  const shortest = new Map<string, Seconds>();
  for (const trip of trips) {
    const { stations } = trip;
    for (let call = 0; call < stations.length; call++) {
      if (stations[call] !== station) continue;
      for (const next of [call - 1, call + 1]) {
        if (next < 0 || next === stations.length || stations[next] === station) continue;
        const seconds = runningSeconds(trip, Math.min(call, next));
        if (seconds < (shortest.get(stations[next]) ?? Infinity)) shortest.set(stations[next], seconds);
      }
    }
  }
  return shortest;
}

function setNeighbours({ facts }: Railway, station: string): string[] {
  return facts.sections.find('station', station).map(({ from, to }) => (from === station ? to : from));
}

function joinedBySetSections(railway: Railway, a: string, b: string): boolean {
  const reached = new Set([a]);
  for (const station of reached) {
    if (station === b) return true;
    for (const next of setNeighbours(railway, station)) reached.add(next);
  }
  return false;
}

/** The stretches of two or more hops by which a trip joins a station to one of the `others`. */
function longerWays(
  { stations }: Trip,
  station: string,
  others: ReadonlySet<string>,
): [from: number, to: number, far: string][] {
  const ways: [number, number, string][] = [];
  for (let call = 0; call < stations.length; call++) {
    if (stations[call] !== station) continue;
    for (let other = 0; other < stations.length; other++) {
      if (Math.abs(other - call) < 2 || !others.has(stations[other])) continue;
      ways.push([Math.min(call, other), Math.max(call, other), stations[other]]);
    }
  }
  return ways;
}

export function knownMetres(railway: Railway, a: string, b: string): number | undefined {
  const km = railway.facts.sections.get(sectionKey(a, b))?.km;
  return km === undefined ? straightMetres(railway, a, b) : km * 1000;
}

/** Whether a trip's way between two calls is short enough to be the track of a direct hop between them. */
function followsSameTrack(railway: Railway, trip: Trip, from: number, to: number, seconds: Seconds): boolean {
  const { stations } = trip;
  const hops = Array.from({ length: to - from }, (_, index) => from + index);
  const metres = hops.map((hop) => knownMetres(railway, stations[hop], stations[hop + 1]));
  const straight = straightMetres(railway, stations[from], stations[to]);
  const [direct, parts] =
    straight !== undefined && metres.every((part) => part !== undefined)
      ? [straight, metres]
      : [seconds, hops.map((hop) => runningSeconds(trip, hop))];
  // With every part shorter than the whole, two hops cannot each be taken for the other's track.
  const whole = parts.reduce((sum, part) => sum + part);
  return whole <= direct * railway.settings.detourRatio && parts.every((part) => part < direct);
}
