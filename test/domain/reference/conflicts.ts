import { range, seconds } from './calls.ts';
import { clashes, closedPlatforms } from './clashes.ts';
import { couplings, restrictedUnits, wrongEnds } from './composition.ts';
import { crewConnections, crewLinksOf, lacksDriver } from './crews.ts';
import { factsOf } from './facts.ts';
import { forecaster } from './forecast.ts';
import { legsOf } from './legs.ts';
import { pathFinder } from './paths.ts';
import {
  departure,
  destination,
  distance,
  linksOf,
  origin,
  piecesOf,
  restartOf,
  samePlace,
  stretches,
} from './rotations.ts';
import { positionMismatches, silences } from './sightings.ts';
import { offBalance, serviceOverdue, stablingFull } from './stock.ts';
import {
  awaitsActual,
  conflict,
  firstOfEachUnit,
  hasLeft,
  hopsAhead,
  isPast,
  onHop,
  sectionsOf,
  sortedSet,
  total,
  train,
  typeOf,
} from './world.ts';

/**
 * The open conflicts, worked out from nothing by the plainest reading of the rules, with the default
 * settings. It shares no logic with the engine. `now` and `dueAt` are in seconds.
 *
 * It does not work out causes. So where a conflict depends on whether a decision brought something about, and
 * one may have, it is marked `maybe`.
 */
export function referenceConflicts(events, now) {
  const facts = factsOf(events);
  const legs = legsOf(facts);
  const pieces = piecesOf(legs);
  const links = linksOf(facts, legs, pieces);
  const crewLinks = crewLinksOf(facts, links);
  const world = {
    ...facts,
    ...forecaster([...links, ...crewLinks]),
    now,
    pieces,
    links,
    crewLinks,
    path: pathFinder(facts),
  };
  const tripRules = [
    uncoveredLegs,
    blockedRoutes,
    cannotCouple,
    tooFewSeats,
    tooLong,
    crewMissing,
    notCleared,
    restrictedUnits,
    wrongEnds,
    couplings,
    closedPlatforms,
  ];
  const otherRules = [
    crewConnections,
    clashes,
    stablingFull,
    offBalance,
    serviceOverdue,
    positionMismatches,
    silences,
  ];
  return [
    ...otherRules.flatMap((rule) => rule(world)),
    ...links.flatMap((link) => linkConflict(world, link)),
    ...pieces.flatMap((piece) => [...wrongRestart(world, piece), ...unfitUnit(world, piece)]),
    ...[...facts.trips.values()].flatMap((trip) => tripRules.flatMap((rule) => rule(world, trip))),
    ...[...facts.appointments.values()].flatMap((appointment) => maintenanceMissed(world, appointment)),
  ];
}

/** What time makes of a conflict that can be overdue: no marks, the mark, or nothing at all. */
function marks(world, trip, pieces, moment) {
  if (!isPast(world, trip, moment)) return [{}];
  return awaitsActual(world, trip, pieces, moment) ? [{ overdue: true }] : [];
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
  const metres = distance(world.stations.get(destination(a)), world.stations.get(origin(b))) ?? 0;
  if (link.unseen && metres <= 55 * link.gap) return [];
  if (link.gap >= 0 && !link.sound) return locationBreak(world, [a, b]);
  if (hasLeft(b) || isPast(world, b.trip, 2 * b.from + 1)) return [];
  if (link.gap < 0) return [conflict('double-booking', [a.trip, b.trip], b, [a, b])];
  if (link.through || !link.knocksOn) return [];
  const shortfall = world.ready(link) - departure(b);
  return shortfall >= 60 ? [conflict('late-turnaround', [a.trip, b.trip], b, [a, b], { shortfall })] : [];
}

function wrongRestart(world, piece) {
  if (piece.travels || piece !== restartOf(world, world.pieces, piece.unit)) return [];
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

function notCleared(world, trip) {
  const plain = (name) => name.replace(/\s/g, '').toUpperCase();
  const found = hopsAhead(world, trip).flatMap((from) =>
    onHop(world, trip, from)
      .filter((piece) => {
        const equipment = typeOf(world, piece).equipment?.map(plain);
        const needs = sectionsOf(world, trip, from).flatMap(({ requires }) => requires ?? []);
        return equipment && needs.some((need) => !equipment.includes(plain(need)));
      })
      .map((piece) => ({ from, piece })),
  );
  return firstOfEachUnit(found).map(({ from, piece }) =>
    conflict('not-cleared', [trip], { trip, from }, [piece]),
  );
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
