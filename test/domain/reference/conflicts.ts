import { range, seconds } from './calls.ts';
import { lacksDriver } from './crews.ts';
import { factsOf } from './facts.ts';
import { forecaster, lastActual } from './forecast.ts';
import { legsOf } from './legs.ts';
import { pathFinder } from './paths.ts';
import {
  arrival,
  departure,
  destination,
  linksOf,
  origin,
  piecesOf,
  restartOf,
  samePlace,
  stretches,
} from './rotations.ts';

const sortedSet = (names) => [...new Set(names.filter(Boolean))].sort();
const total = (numbers) => numbers.reduce((sum, each) => sum + each, 0);

function conflict(kind, trips, where, pieces, more = {}) {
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

/**
 * The open conflicts, worked out from nothing by the plainest reading of the rules, with the default
 * settings. It shares no logic with the engine. `now` and `dueAt` are in seconds.
 */
export function referenceConflicts(events, now) {
  const facts = factsOf(events);
  const pieces = piecesOf(legsOf(facts));
  const links = linksOf(facts, pieces);
  const path = facts.blockages.size > 0 ? pathFinder(facts) : undefined;
  const world = { ...facts, ...forecaster(links), now, pieces, links, path };
  const tripRules = [uncoveredLegs, blockedRoutes, cannotCouple, tooFewSeats, tooLong, crewMissing];
  return [
    ...links.flatMap((link) => linkConflict(world, link)),
    ...pieces.flatMap((piece) => [...wrongRestart(world, piece), ...unfitUnit(world, piece)]),
    ...[...facts.trips.values()].flatMap((trip) => tripRules.flatMap((rule) => rule(world, trip))),
    ...[...facts.appointments.values()].flatMap((appointment) => maintenanceMissed(world, appointment)),
  ];
}

const isPast = (world, trip, moment) => world.forecast(trip, moment) <= world.now;
const hasLeft = ({ trip, from }) => lastActual(trip) >= 2 * from + 1;
const hopsAhead = (world, trip) => trip.running.filter((hop) => !isPast(world, trip, 2 * hop + 2));

const onHop = ({ pieces }, trip, hop) =>
  pieces.filter((piece) => piece.trip === trip && piece.from <= hop && hop < piece.to);

/** The types of the train on a hop, one for each unit. An unknown one is empty. */
function train(world, trip, hop) {
  const typeOf = ({ unit, duty }) => world.types.get(world.units.get(unit)?.unitType ?? duty.unitType) ?? {};
  const pieces = onHop(world, trip, hop);
  return pieces
    .filter((piece) => piece === pieces.find(({ rotation }) => rotation === piece.rotation))
    .map(typeOf);
}

/** What time makes of a conflict that can be overdue: no marks, the mark, or nothing at all. */
function marks(world, trip, pieces, moment) {
  if (!isPast(world, trip, moment)) return [{}];
  const rotation = (piece) =>
    world.pieces.filter((other) => other.rotation === piece.rotation && other.trip !== trip);
  const reports = [trip, ...pieces.flatMap(rotation).map((other) => other.trip)].some(
    (each) => lastActual(each) >= 0,
  );
  const seenLater = pieces.some((piece) =>
    rotation(piece).some((other) => departure(other) >= arrival(piece) && hasLeft(other)),
  );
  return reports && lastActual(trip) < moment && !seenLater ? [{ overdue: true }] : [];
}

function locationBreak(world, named) {
  const b = named.at(-1);
  if (hasLeft(b)) return [];
  const trips = named.map(({ trip }) => trip);
  return marks(world, b.trip, [b], 2 * b.from + 1).map((mark) =>
    conflict('location-break', trips, b, named, mark),
  );
}

function linkConflict(world, link) {
  const { a, b } = link;
  if (link.gap >= 0 && !link.sound) return locationBreak(world, [a, b]);
  if (hasLeft(b) || isPast(world, b.trip, 2 * b.from + 1)) return [];
  if (link.gap < 0) return [conflict('double-booking', [a.trip, b.trip], b, [a, b])];
  if (link.through || !link.knocksOn) return [];
  const shortfall = world.ready(link) - departure(b);
  return shortfall >= 60 ? [conflict('late-turnaround', [a.trip, b.trip], b, [a, b], { shortfall })] : [];
}

function wrongRestart(world, piece) {
  if (piece !== restartOf(world, world.pieces, piece.unit)) return [];
  return samePlace(world, world.units.get(piece.unit).station, origin(piece))
    ? []
    : locationBreak(world, [piece]);
}

function unfitUnit(world, piece) {
  const { trip } = piece;
  const stops = ({ effect }) => effect === 'immobile' || (effect === 'out-of-service' && !trip.empty);
  if (![...world.defects.values()].some((defect) => defect.unit === piece.unit && stops(defect))) return [];
  return marks(world, trip, [piece], 2 * piece.to).map((mark) =>
    conflict('unfit-unit', [trip], piece, [piece], mark),
  );
}

function uncoveredLegs(world, trip) {
  return stretches(trip.running.filter((hop) => onHop(world, trip, hop).length === 0))
    .filter(({ to }) => !isPast(world, trip, 2 * to))
    .map(({ from }) => conflict('uncovered-leg', [trip], { trip, from }, []));
}

const hopConflict = (world, kind, trip, from, more) =>
  conflict(kind, [trip], { trip, from }, onHop(world, trip, from), more);

function isBlocked(world, trip, hop, blockage) {
  const start = seconds(blockage.start);
  const end = blockage.end ? seconds(blockage.end) : Infinity;
  if (world.forecast(trip, 2 * hop + 1) >= end || world.forecast(trip, 2 * hop + 2) <= start) return false;
  const [from, to] = [trip.calls[hop].station, trip.calls[hop + 1].station];
  const used = world.path(from, to);
  if (!blockage.to) return [from, ...used.map((step) => step.to)].includes(blockage.from);
  const blocked = [...world.path(blockage.from, blockage.to)];
  if (!blockage.oneWay) blocked.push(...blocked.map((step) => ({ from: step.to, to: step.from })));
  return used.some((step) => blocked.some((each) => each.from === step.from && each.to === step.to));
}

function blockedRoutes(world, trip) {
  return [...world.blockages.values()]
    .filter(({ platform }) => !platform)
    .flatMap((blockage) =>
      trip.running
        .filter((hop) => isBlocked(world, trip, hop, blockage))
        .flatMap((hop) =>
          marks(world, trip, onHop(world, trip, hop), 2 * hop + 2).map((mark) =>
            hopConflict(world, 'blocked-route', trip, hop, mark),
          ),
        )
        .slice(0, 1),
    );
}

function cannotCouple(world, trip) {
  return hopsAhead(world, trip)
    .filter((hop) => sortedSet(train(world, trip, hop).map(({ family }) => family)).length > 1)
    .map((hop) => hopConflict(world, 'cannot-couple', trip, hop))
    .slice(0, 1);
}

function tooFewSeats(world, trip) {
  return hopsAhead(world, trip)
    .flatMap((hop) => {
      const seats = train(world, trip, hop).map((type) => type.seats);
      if (seats.length === 0 || seats.some((each) => each == null)) return [];
      const shortfall = (trip.seatsNeeded ?? 0) - total(seats);
      return shortfall > 0 ? [hopConflict(world, 'too-few-seats', trip, hop, { shortfall })] : [];
    })
    .slice(0, 1);
}

function crewMissing(world, trip) {
  return hopsAhead(world, trip)
    .filter((hop) => lacksDriver(world, trip, hop))
    .map((hop) => hopConflict(world, 'crew-missing', trip, hop))
    .slice(0, 1);
}

function tooLong(world, trip) {
  const length = (hop) => total(train(world, trip, hop).map((type) => type.length ?? 0));
  return range(0, trip.calls.length).flatMap((from) => {
    const { station, pass } = trip.calls[from];
    if (pass || trip.empty || isPast(world, trip, 2 * from + 1)) return [];
    const platforms = world.stations.get(station)?.platforms ?? [];
    const room = platforms.find(({ platform }) => platform === trip.platforms[from])?.length ?? Infinity;
    const hop = length(from - 1) > length(from) ? from - 1 : from;
    const shortfall = length(hop) - room;
    return shortfall > 0
      ? [conflict('too-long', [trip], { trip, from }, onHop(world, trip, hop), { shortfall })]
      : [];
  });
}

function maintenanceMissed(world, { unit, station, start, end }) {
  if (seconds(end) <= world.now) return [];
  const stated = world.units.get(unit);
  const since = stated?.station ? seconds(stated.at) : -Infinity;
  const piece = world.pieces.findLast(
    (each) => each.unit === unit && departure(each) >= since && departure(each) < seconds(end),
  );
  const place = piece ? destination(piece) : (stated?.station ?? station);
  const late = piece && world.forecast(piece.trip, 2 * piece.to) > seconds(start);
  if (samePlace(world, place, station) && !late) return [];
  const named = piece ? [piece] : [];
  const trips = named.map(({ trip }) => trip);
  return [
    conflict('maintenance-missed', trips, undefined, named, {
      station,
      dueAt: seconds(start),
      units: [unit],
    }),
  ];
}
