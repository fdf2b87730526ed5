import { type Cause, PLAN } from '../conflict.ts';
import { departureFrom, plannedTimes } from '../facts/calls.ts';
import { absencesOf } from '../facts/crews.ts';
import { type Railway, samePlace } from '../railway.ts';
import { isOn } from '../settings.ts';
import type { Seconds } from '../time.ts';
import type { Crew, Link, Piece, Rotation } from './types.ts';
import { workingOf } from './workings.ts';

export const originOf = (piece: Piece): string => piece.trip.stations[piece.from];
export const destinationOf = (piece: Piece): string => piece.trip.stations[piece.to];

export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

export function comparePieces(a: Piece, b: Piece): number {
  return (
    a.departure - b.departure ||
    a.arrival - b.arrival ||
    compareText(a.trip.trip, b.trip.trip) ||
    a.from - b.from ||
    compareText(a.duty, b.duty) ||
    compareText(a.dutyKey, b.dutyKey)
  );
}

/** Puts a unit's pieces in order, and links them. */
export function rotationOf(railway: Railway, key: string): Rotation | undefined {
  const workings = railway.workings.values([...railway.workings.hash('rotation').keys(key)].sort());
  if (workings.length === 0) return undefined;
  const own = ({ rotation }: { rotation: string }): boolean => rotation === key;
  const pieces = workings.flatMap((working) => working.pieces.filter(own)).sort(comparePieces);
  const gaps = workings
    .flatMap((working) => working.gaps.filter(own))
    .sort((a, b) => a.departure - b.departure);
  const decisions = workings.flatMap((working) => working.decisions).sort((a, b) => a.at - b.at);
  const history = { gaps, decisions };

  const restart = railway.facts.units.get(key)?.restart;
  const first = restart && pieces.find((piece) => piece.departure >= restart.time);
  const links = pieces.flatMap((b, index) =>
    index === 0 || b === first ? [] : linkOf(railway, history, pieces[index - 1], b),
  );
  const start = first && {
    piece: first,
    restart,
    cause: disturbance(history, restart.time, first.departure) ?? PLAN,
  };
  const unitTypes = [...new Set(pieces.flatMap(({ type }) => type?.unitType ?? []))];
  return {
    pieces,
    links,
    start,
    unitTypes,
    departures: pieces.map(({ departure }) => departure),
    gaps,
    decisions,
  };
}

/** Puts a driver's pieces in order, and links them. A driver who is away holds no train up. */
export function crewOf(railway: Railway, key: string, known?: readonly Piece[]): Crew | undefined {
  const duty = railway.facts.crewDuties.get(key);
  if (!duty) return undefined;
  const working = workingOf(railway, key, { ...duty, duty: duty.crewDuty, decisions: [] }, known);
  const pieces = working.pieces.toSorted(comparePieces);
  const absences = absencesOf(railway.facts, key);
  const isAway = (piece: Piece): boolean =>
    absences.some(({ start, end }) => piece.departure < end && start < piece.arrival);
  const links = pieces.flatMap((b, index) => {
    const a = pieces[index - 1];
    if (!a || isAway(a) || isAway(b) || !isOn(railway.settings, 'crew-connection')) return [];
    return linkOf(railway, working, a, b);
  });
  return { pieces, links, absences };
}

/** How many of a rotation's pieces are planned to depart before a time. */
export function countBefore({ departures }: Rotation, time: Seconds): number {
  let count = 0;
  while (count < departures.length && departures[count] < time) count++;
  return count;
}

type History = Pick<Rotation, 'gaps' | 'decisions'>;

/** The first cancellation, else the last decision, that changed what a rotation does between two times. */
export function disturbance({ gaps, decisions }: History, from: Seconds, to: Seconds): Cause | undefined {
  const gap = gaps.find(({ departure }) => from <= departure && departure <= to);
  return (gap ?? decisions.findLast(({ start, end }) => start <= to && from <= end))?.cause;
}

function linkOf(railway: Railway, history: History, a: Piece, b: Piece): Link {
  const overlaps = b.departure < a.arrival;
  const sound = !overlaps && samePlace(railway, destinationOf(a), originOf(b));
  const through =
    a.tripKey === b.tripKey || (b.trip.continues === a.trip.trip && b.trip.date === a.trip.date);
  const unseen =
    b.travels &&
    !overlaps &&
    !sound &&
    !history.gaps.some(({ departure }) => a.departure <= departure && departure <= b.departure);
  return {
    a,
    b,
    overlaps,
    sound,
    through,
    unseen,
    knocksOn: sound && plannedTimes(a.trip)[departureFrom(a.to - 1)] < b.departure,
    turnSeconds: through ? 0 : turnSeconds(railway, a, b),
    cause: linkCause(history, a, b, !overlaps && !sound),
  };
}

/** A published plan is never in conflict with a minimum that nobody stated. */
function turnSeconds({ facts, settings }: Railway, a: Piece, b: Piece): Seconds {
  const gap = b.departure - a.arrival;
  if (b.crew) return Math.min(settings.crewSeconds, gap);
  return facts.stations.get(originOf(b))?.minTurnaround ?? Math.min(settings.turnSeconds, gap);
}

function linkCause({ gaps, decisions }: History, a: Piece, b: Piece, broken: boolean): Cause {
  // A cancellation can only part two pieces, and a decision that moved both of them along left them as they were.
  const relevant = {
    gaps: broken ? gaps : [],
    decisions: decisions.filter(({ start }) => a.duty !== b.duty || a.departure < start),
  };
  const retiming = broken ? undefined : (a.trip.retimings ?? b.trip.retimings)?.at(-1);
  return retiming?.cause ?? disturbance(relevant, a.departure, b.departure) ?? PLAN;
}
