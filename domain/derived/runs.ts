import { cancelledHops } from '../facts/alterations.ts';
import { plannedTimes } from '../facts/calls.ts';
import type { Decision, Trip } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import { comparePieces } from './rotations.ts';
import { obstaclesOn, pathsOf } from './tracks.ts';
import type { Driver, Formation, Link, Obstacle, Path, Piece, Run, Start } from './types.ts';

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
  const paths = pathsOf(railway, trip);
  const { drivers, crewLinks, crewOnward } = crewsOn(railway, key, links);
  const own = trimmed(links);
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
    links: own,
    onward: trimmed(onward),
    starts: trimmed(starts),
    obstacles: openObstacles(railway, paths, (hop) => !cancelled[hop]),
    paths,
    drivers,
    mayLackDriver:
      drivers.some(({ absences }) => absences.length > 0) ||
      (!!railway.facts.formerCrews.get(key) &&
        paths.some((_, hop) => !cancelled[hop] && !drivers.some(({ from, to }) => from <= hop && hop < to))),
    crewLinks,
    crewOnward,
    holds: crewLinks.length > 0 ? links.concat(crewLinks) : own,
    ends: [...new Set([...pieces, ...drivers].map(({ to }) => to))],
    cuts: trimmed(cutsOf(railway, key)),
  };
}

/** The run itself, if it meets the same blockages as it did. */
export function withObstacles(railway: Railway, run: Run): Run {
  const obstacles = openObstacles(railway, run.paths, (hop) => run.formations[hop] !== undefined);
  const isSame = ({ hop, blockage }: Obstacle, index: number): boolean =>
    run.obstacles[index].hop === hop && run.obstacles[index].blockage === blockage;
  return obstacles.length === run.obstacles.length && obstacles.every(isSame) ? run : { ...run, obstacles };
}

function openObstacles(
  railway: Railway,
  paths: readonly Path[],
  runs: (hop: number) => boolean,
): readonly Obstacle[] {
  return trimmed(
    obstaclesOn(railway, paths).filter(({ hop, blockage }) => runs(hop) && blockage.liftedAt === undefined),
  );
}

function cutsOf({ facts }: Railway, key: string): Decision[] {
  const duties = facts.duties.values([...facts.duties.hash('dropped').keys(key)].sort());
  return duties.flatMap(({ decisions }) => decisions.filter(({ dropped }) => dropped?.includes(key)));
}

function crewsOn(
  { facts, crews }: Railway,
  key: string,
  links: readonly Link[],
): Pick<Run, 'drivers' | 'crewLinks' | 'crewOnward'> {
  const drivers: Driver[] = [];
  const crewLinks: Link[] = [];
  const crewOnward: Link[] = [];
  const staysOnUnit = ({ a, b }: Link): boolean =>
    links.some(
      (own) => own.sound && own.a.tripKey === a.tripKey && own.a.to === a.to && own.b.from === b.from,
    );
  for (const crew of crews.values([...facts.crewDuties.hash('tripKey').keys(key)].sort())) {
    for (const { tripKey, duty, from, to } of crew.pieces)
      if (tripKey === key) drivers.push({ crewDuty: duty, from, to, absences: crew.absences });
    for (const link of crew.links) {
      if (link.b.tripKey === key && !staysOnUnit(link)) crewLinks.push(link);
      if (link.a.tripKey === key) crewOnward.push(link);
    }
  }
  return { drivers: trimmed(drivers), crewLinks: trimmed(crewLinks), crewOnward: trimmed(crewOnward) };
}

function formationOf(pieces: Piece[]): Formation {
  const once = pieces.filter((piece) => piece === pieces.find(({ rotation }) => rotation === piece.rotation));
  return { pieces: trimmed(pieces), types: once.map((piece) => piece.type) };
}
