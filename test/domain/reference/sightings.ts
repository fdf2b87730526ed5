import { isNearLine } from '../../../domain/geography.ts';
import { range, seconds } from './calls.ts';
import { lastActual } from './forecast.ts';
import { arrival, departure, destination, distance, origin, samePlace } from './rotations.ts';
import { awaitsActual, conflict, sectionsOf, sortedSet } from './world.ts';

const DAY = 86_400;

const toPlan = ({ trip }, moment) => [trip.planned[moment] - 300, trip.planned[moment] + 300];

/** The earliest and latest that a moment can have been. */
function byReports(world, piece, moment) {
  const { trip } = piece;
  const forecast = world.forecast(trip, moment);
  const unreported = awaitsActual(world, trip, [piece], moment) ? Infinity : 1800;
  return [
    Math.min(trip.planned[moment], forecast) - 300,
    forecast + (lastActual(trip) >= moment ? 300 : unreported),
  ];
}

const pointOf = (world, fix) => (fix.lat == null ? world.stations.get(fix.station) : fix);

function isOnHop(world, fix, trip, hop) {
  const names = [trip.calls[hop].station, ...sectionsOf(world, trip, hop).map(({ to }) => to)];
  if (names.includes(fix.station)) return true;
  const [point, stations] = [pointOf(world, fix), names.map((name) => world.stations.get(name))];
  if ([point, stations[0], stations.at(-1)].some((each) => each?.lat == null)) {
    const named = [
      ...[...world.trips.values()].flatMap(({ calls }) => calls.map(({ station }) => station)),
      ...[...world.sections.values()].flatMap(({ from, to }) => [from, to]),
    ];
    return !named.includes(fix.station);
  }
  const line = stations.filter((each) => each?.lat != null).flatMap(({ lat, lon }) => [lat, lon]);
  return isNearLine(point, line, 2000, 0.3);
}

/** Whether some hop of these pieces, or some wait before, between or after them, can hold the fix. */
function fits(world, fix, pieces, restart, window) {
  const at = seconds(fix.at);
  const metresTo = (station) => distance(pointOf(world, fix), world.stations.get(station));
  const isWithin = (station, time) => (metresTo(station) ?? 0) <= 2000 + 55 * time;
  const runs = (piece) =>
    range(piece.from, piece.to).some(
      (hop) =>
        window(piece, 2 * hop + 1)[0] <= at &&
        at <= window(piece, Math.min(2 * hop + 3, 2 * piece.to))[1] &&
        isOnHop(world, fix, piece.trip, hop),
    );
  const waits = (last, next) => {
    const from = last ? window(last, 2 * last.to)[0] : restart ? seconds(restart.at) : -Infinity;
    const to = next ? window(next, 2 * next.from + 1)[1] : Infinity;
    if (at < from || at > to) return false;
    const station = last ? destination(last) : restart?.station;
    const due = () => Math.min(to, Math.max(at, world.forecast(next.trip, 2 * next.from + 1)) + 300);
    if (!station || next?.travels || (last && !next))
      return (
        isWithin(station, at - from) &&
        (!next || isWithin(origin(next), (window === toPlan ? to : due()) - at))
      );
    if (metresTo(station) === undefined) return !fix.station || samePlace(world, fix.station, station);
    const isStabled = (next ? departure(next) : Infinity) - (last ? arrival(last) : from) >= 1800;
    return metresTo(station) <= (isStabled ? 10_000 : 2000);
  };
  return pieces.some(runs) || [undefined, ...pieces].some((last, index) => waits(last, pieces[index]));
}

export function positionMismatches(world) {
  return [...world.fixes.values()].flatMap((fix) => {
    const { unit } = fix;
    const at = seconds(fix.at);
    if (at + 600 <= world.now) return [];
    const stated = world.units.get(unit);
    const restartsAt = stated?.station ? seconds(stated.at) : Infinity;
    const restart = restartsAt <= at ? stated : undefined;
    const ahead = world.pieces.filter(
      (piece) => piece.unit === unit && !(restart && departure(piece) < restartsAt),
    );
    const pieces = ahead.filter((piece) => restart || departure(piece) < restartsAt);
    const windows = [toPlan, (piece, moment) => byReports(world, piece, moment)];
    if (windows.some((window) => fits(world, fix, pieces, restart, window))) return [];

    const next = ahead.find(({ trip, to }) => world.forecast(trip, 2 * to) > at);
    const last = next ? ahead[ahead.indexOf(next) - 1] : ahead.at(-1);
    const isRunning = next && world.forecast(next.trip, 2 * next.from + 1) <= at;
    const station = (!isRunning && (last ? destination(last) : restart?.station)) || origin(next);
    const named = next ? [next] : [];
    return conflict(
      'position-mismatch',
      named.map(({ trip }) => trip),
      undefined,
      named,
      { station, dueAt: next ? departure(next) : at, units: [unit] },
    );
  });
}

function silentSources(world) {
  const sightings = world.events.filter(({ type }) =>
    /^(trip\.(arrived|departed|updated)|unit\.located)$/.test(type),
  );
  return sortedSet(sightings.map(({ source }) => source)).flatMap((source) => {
    const minutes = new Set(
      sightings.filter((each) => each.source === source).map(({ at }) => Math.ceil(seconds(at) / 60)),
    );
    const last = Math.max(...minutes);
    if ([...minutes].filter((minute) => minute > last - 20).length < 10) return [];
    const [first] = [...world.trips.values()]
      .filter(({ running, calls }) => running.length === calls.length - 1)
      .map((trip) => ({ trip, dueAt: Math.max(last * 60, trip.planned[1]) + 600, end: trip.planned.at(-2) }))
      .filter(({ dueAt, end }) => dueAt <= end)
      .sort((a, b) => a.dueAt - b.dueAt || a.end - b.end || (a.trip.key < b.trip.key ? -1 : 1));
    if (!first || world.now < first.dueAt || first.dueAt + DAY <= world.now) return [];
    return conflict('silent-feed', [], { trip: first.trip, from: 0 }, [], { dueAt: first.dueAt });
  });
}

function silentUnits(world) {
  return [...world.fixes.values()].flatMap(({ unit, lat, at: stamp }) => {
    const at = seconds(stamp);
    const ages = world.events
      .filter((each) => each.type === 'unit.located' && each.unit === unit)
      .map((each) => at - seconds(each.at));
    if (lat == null || !ages.some((age) => age > 0 && age < 600)) return [];
    const pieces = world.pieces.filter((piece) => piece.unit === unit);
    const leaves = ({ trip, from }) => world.forecast(trip, 2 * from + 1);
    const due = (piece) => Math.max(at, leaves(piece)) + 600;
    const piece = pieces.find(
      (each) =>
        arrival(each) > at &&
        !pieces.slice(pieces.indexOf(each) + 1).some((later) => departure(later) < at) &&
        due(each) <= leaves(each) + arrival(each) - departure(each) &&
        !(lastActual(each.trip) >= 2 * each.to && world.forecast(each.trip, 2 * each.to) < due(each)),
    );
    if (!piece || world.now < due(piece) || Math.min(due(piece) + DAY, arrival(pieces.at(-1))) <= world.now)
      return [];
    return conflict('silent-feed', [piece.trip], piece, [piece], { dueAt: due(piece) });
  });
}

export const silences = (world) => [...silentSources(world), ...silentUnits(world)];
