import { lastActual } from './forecast.ts';
import { arrival, departure, origin } from './rotations.ts';

export const sortedSet = (names) => [...new Set(names.filter(Boolean))].sort();
export const total = (numbers) => numbers.reduce((sum, each) => sum + each, 0);

export function conflict(kind, trips, where, pieces, more = {}) {
  return {
    kind,
    trips: trips.map(({ trip }) => trip),
    station: where && origin(where),
    dueAt: where && departure(where),
    duties: sortedSet(pieces.map(({ duty }) => duty.duty)),
    units: sortedSet(pieces.map(({ unit }) => unit)),
    ...more,
  };
}

export const isPast = (world, trip, moment) => world.forecast(trip, moment) <= world.now;
export const hasLeft = ({ trip, from }) => lastActual(trip) >= 2 * from + 1;
export const hopsAhead = (world, trip) => trip.running.filter((hop) => !isPast(world, trip, 2 * hop + 2));

export const onHop = ({ pieces }, trip, hop) =>
  pieces.filter((piece) => piece.trip === trip && piece.from <= hop && hop < piece.to);

/** An unknown type is empty. */
export const typeOf = (world, { unit, duty }) =>
  world.types.get(world.units.get(unit)?.unitType ?? duty?.unitType) ?? {};

/** The train on a hop, one piece for each unit. */
export function unitsOn(world, trip, hop) {
  const pieces = onHop(world, trip, hop);
  return pieces.filter((piece) => piece === pieces.find(({ rotation }) => rotation === piece.rotation));
}

export const train = (world, trip, hop) => unitsOn(world, trip, hop).map((piece) => typeOf(world, piece));

export const sectionsOf = (world, { calls }, hop) => world.path(calls[hop].station, calls[hop + 1].station);

/** Whether an actual is still to be expected for a moment of these pieces. */
export function awaitsActual(world, trip, pieces, moment) {
  const rotation = (piece) =>
    world.pieces.filter((other) => other.rotation === piece.rotation && other.trip !== trip);
  const reports = [trip, ...pieces.flatMap(rotation).map((other) => other.trip)].some(
    (each) => lastActual(each) >= 0,
  );
  const seenLater = pieces.some((piece) =>
    rotation(piece).some((other) => departure(other) >= arrival(piece) && hasLeft(other)),
  );
  return reports && lastActual(trip) < moment && !seenLater;
}

export const firstOfEachUnit = (found) =>
  found.filter((each) => each === found.find(({ piece }) => piece.rotation === each.piece.rotation));

/** Whether a decision may have had a hand in what these pieces do. */
export const mayBeDecided = (world, pieces) =>
  pieces.some(({ trip }) => trip.retimings.length > 0) ||
  [...world.duties.values()].some(({ decisions }) => decisions.length > 0);
