import { cancelledHops } from '../facts/alterations.ts';
import { findRange, plannedTimes } from '../facts/calls.ts';
import { absencesOf } from '../facts/crews.ts';
import type { CrewDuty, Decision, Trip } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import { comparePieces } from './rotations.ts';
import { obstaclesOf } from './tracks.ts';
import type { Driver, Formation, Link, Piece, Run, Start } from './types.ts';

const NONE: readonly never[] = [];

/** A pushed array keeps room to grow, which a day's worth of runs cannot afford. */
const trimmed = <Item>(items: Item[]): readonly Item[] => (items.length > 0 ? items.slice() : NONE);

/** Gathers a trip's pieces and links from the rotations that run it. */
export function runOf(railway: Railway, key: string, trip: Trip): Run {
  const pieces: Piece[] = [];
  for (const working of railway.workings.values(railway.facts.duties.hash('tripKey').keys(key))) {
    for (const piece of working.pieces) if (piece.tripKey === key) pieces.push(piece);
  }
  pieces.sort(comparePieces);

  const links: Link[] = [];
  const onward: Link[] = [];
  const starts: Start[] = [];
  for (const rotation of railway.rotations.values(new Set(pieces.map((piece) => piece.rotation)))) {
    for (const link of rotation.links) {
      if (link.b.tripKey === key) links.push(link);
      if (link.a.tripKey === key) onward.push(link);
    }
    if (rotation.start?.piece.tripKey === key) starts.push(rotation.start);
  }

  const cancelled = cancelledHops(trip, railway.facts.alterations.get(key));
  const obstacles = obstaclesOf(railway, trip).filter(
    ({ hop, blockage }) => !cancelled[hop] && blockage.liftedAt === undefined,
  );
  let formation: Formation | undefined;
  return {
    key,
    trip,
    planned: plannedTimes(trip),
    formations: trip.stations.slice(1).map((_, hop) => {
      if (cancelled[hop]) formation = undefined;
      else if (!formation || pieces.some(({ from, to }) => from === hop || to === hop)) {
        formation = formationOf(pieces.filter(({ from, to }) => from <= hop && hop < to));
      }
      return formation;
    }),
    pieces: trimmed(pieces),
    links: trimmed(links),
    onward: trimmed(onward),
    starts: trimmed(starts),
    obstacles: trimmed(obstacles),
    drivers: trimmed(driversOf(railway, key, trip)),
    cuts: trimmed(cutsOf(railway, key)),
  };
}

function cutsOf({ facts }: Railway, key: string): Decision[] {
  const duties = facts.duties.values([...facts.duties.hash('dropped').keys(key)].sort());
  return duties.flatMap(({ decisions }) => decisions.filter(({ dropped }) => dropped?.includes(key)));
}

function driversOf({ facts }: Railway, key: string, trip: Trip): Driver[] {
  return [...facts.crewDuties.hash('tripKey').keys(key)].sort().flatMap((dutyKey) => {
    const { crewDuty, legs } = facts.crewDuties.get(dutyKey) as CrewDuty;
    return legs.flatMap((leg) => {
      const range = leg.tripKey === key && findRange(trip, leg.from, leg.to);
      return range ? { crewDuty, ...range, absences: absencesOf(facts, dutyKey) } : [];
    });
  });
}

function formationOf(pieces: Piece[]): Formation {
  const once = pieces.filter((piece) => piece === pieces.find(({ rotation }) => rotation === piece.rotation));
  return { pieces: trimmed(pieces), types: once.map((piece) => piece.type) };
}
