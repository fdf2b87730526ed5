import { metresBetween } from '../../../domain/geography.ts';
import { dated, range, seconds } from './calls.ts';

export const departure = (piece) => piece.trip.planned[2 * piece.from + 1];
export const arrival = (piece) => piece.trip.planned[2 * piece.to];
export const origin = (piece) => piece.trip.calls[piece.from].station;
export const destination = (piece) => piece.trip.calls[piece.to].station;

/** Undefined unless both have a position. */
export const distance = (a, b) => (a?.lat != null && b?.lat != null ? metresBetween(a, b) : undefined);

export const samePlace = ({ stations }, a, b) => a === b || distance(stations.get(a), stations.get(b)) <= 500;

/** The longest stretches of neighbouring hops, as calls. */
export function stretches(hops) {
  return hops
    .filter((hop) => !hops.includes(hop - 1))
    .map((from) => ({ from, to: hops.find((hop) => hop >= from && !hops.includes(hop + 1)) + 1 }));
}

const compare = (a, b) => (a < b ? -1 : Number(a > b));

const inRotationOrder = (a, b) =>
  departure(a) - departure(b) ||
  arrival(a) - arrival(b) ||
  compare(a.trip.trip, b.trip.trip) ||
  a.from - b.from ||
  compare(a.duty.duty, b.duty.duty) ||
  compare(a.duty.date, b.duty.date);

const rotationOf = (leg) => leg.unit ?? dated(leg.duty.date, leg.duty.duty);

export function piecesOf(legs) {
  return legs
    .flatMap((leg) => {
      const running = range(leg.from, leg.to).filter((hop) => leg.trip.running.includes(hop));
      return stretches(running).map((calls) => ({
        ...leg,
        ...calls,
        rotation: rotationOf(leg),
        travels: leg.travels && calls.from === leg.from,
      }));
    })
    .sort(inRotationOrder);
}

/** The piece at which a unit's rotation restarts, if it does. */
export function restartOf({ units }, pieces, unit) {
  const { station, at } = units.get(unit) ?? {};
  return station && pieces.find((piece) => piece.rotation === unit && departure(piece) >= seconds(at));
}

/** Whether a cancelled hop of their rotation lies from one piece's departure to another's. */
function isCancelledBetween(legs, a, b) {
  return legs
    .filter((leg) => rotationOf(leg) === b.rotation)
    .flatMap(({ trip, from, to }) =>
      range(from, to)
        .filter((hop) => !trip.running.includes(hop))
        .map((hop) => departure({ trip, from: hop })),
    )
    .some((time) => departure(a) <= time && time <= departure(b));
}

const turnTime = ({ stations }, b, gap) => stations.get(origin(b))?.minTurnaround ?? Math.min(180, gap);

export function linksOf(facts, legs, pieces, timeNeeded = turnTime) {
  return pieces.flatMap((b, index) => {
    const a = pieces.slice(0, index).findLast((piece) => piece.rotation === b.rotation);
    if (!a || b === restartOf(facts, pieces, b.unit)) return [];
    const gap = departure(b) - arrival(a);
    const sound = gap >= 0 && samePlace(facts, destination(a), origin(b));
    const through = a.trip === b.trip || (b.trip.continues === a.trip.trip && a.trip.date === b.trip.date);
    const turn = through ? 0 : timeNeeded(facts, b, gap);
    const unseen = b.travels && gap >= 0 && !sound && !isCancelledBetween(legs, a, b);
    const knocksOn = sound && a.trip.planned[2 * a.to - 1] < departure(b);
    return [{ a, b, gap, sound, through, unseen, turn, knocksOn }];
  });
}
