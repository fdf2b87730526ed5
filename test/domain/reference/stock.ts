import { range, seconds } from './calls.ts';
import { arrival, departure, destination, origin, restartOf, samePlace } from './rotations.ts';
import { conflict, sectionsOf, sortedSet, total, typeOf } from './world.ts';

function staysOf(world) {
  const afterPieces = world.pieces.flatMap((piece, index) => {
    const next = world.pieces.slice(index + 1).find(({ rotation }) => rotation === piece.rotation);
    const link = world.links.find(({ a }) => a === piece);
    if (link ? link.unseen : !piece.unit || (piece.travels && !next)) return [];
    const stated = world.units.get(piece.unit);
    const restart = stated?.station && seconds(stated.at) > departure(piece) ? seconds(stated.at) : Infinity;
    return {
      ...piece,
      station: destination(piece),
      start: arrival(piece),
      end: link ? departure(next) : restart,
    };
  });
  const afterRestarts = [...world.units.values()].map(({ unit, station, at }) => {
    const next = restartOf(world, world.pieces, unit);
    return { unit, duty: next?.duty, station, start: seconds(at), end: next ? departure(next) : Infinity };
  });
  return [...afterPieces, ...afterRestarts].filter(({ start, end }) => end - start >= 1800);
}

export function stablingFull(world) {
  const stays = staysOf(world);
  return [...world.stations.values()].flatMap(({ station, stablingLength }) => {
    const all = stays.filter((stay) => stay.station === station);
    const here = all.filter(
      ({ unit, start }) => unit || !all.some((other) => other.end === Infinity && other.start <= start),
    );
    const moments = [...new Set(here.flatMap(({ start, end }) => [start, end]))]
      .sort((a, b) => a - b)
      .map((time) => {
        const standing = here.filter(({ start, end }) => start <= time && time < end);
        const length = total(standing.map((stay) => typeOf(world, stay).length ?? 0));
        return { time, standing, shortfall: length - (stablingLength ?? Infinity) };
      });
    const fits = ({ shortfall }) => shortfall <= 0;
    const full = moments.findIndex((moment, index) => !fits(moment) && moments[index + 1].time > world.now);
    if (full < 0) return [];
    const period = moments.slice(
      moments.slice(0, full).findLastIndex(fits) + 1,
      full + moments.slice(full).findIndex(fits),
    );
    const [{ standing, shortfall }] = period.toSorted((a, b) => b.shortfall - a.shortfall);
    const units = sortedSet(standing.map(({ unit }) => unit));
    return conflict('stabling-full', [], undefined, [], { station, dueAt: period[0].time, units, shortfall });
  });
}

/** The fewest units that a place must start with for some duties, and those that it then ends with. */
function turnover(duties, isHere) {
  const takes = duties
    .map((pieces) => pieces[0])
    .filter((piece) => isHere(origin(piece)))
    .map(departure);
  const brings = duties
    .map((pieces) => pieces.at(-1))
    .filter((piece) => isHere(destination(piece)))
    .map(arrival);
  const by = (times, time) => times.filter((each) => each <= time).length;
  const needed = Math.max(0, ...takes.map((time) => by(takes, time) - by(brings, time)));
  return { needed, left: needed + brings.length - takes.length };
}

/** Where a unit spends the night after a day, if that is known, and its first piece of the next. */
function nightOf(world, unit, pieces, date, tomorrow) {
  if (pieces.some(({ travels }) => travels)) return {};
  const last = pieces.findLast(({ duty }) => duty.date <= date);
  const next = pieces.find(({ duty }) => duty.date === tomorrow);
  const { station, at } = world.units.get(unit) ?? {};
  if (!station || (last && seconds(at) <= departure(last)))
    return { station: last && destination(last), next };
  return { station: next && seconds(at) > departure(next) ? undefined : station, next };
}

function shortages(world, unitType, date) {
  const tomorrow = new Date(Date.parse(date) + 86_400_000).toISOString().slice(0, 10);
  const pieces = world.pieces.filter((piece) => typeOf(world, piece).unitType === unitType);
  if (!pieces.some(({ duty }) => duty.date === date)) return [];
  const of = (rotation) => pieces.filter((piece) => piece.rotation === rotation);
  const set = [...world.units.values()].filter((unit) => unit.unitType === unitType);
  const nights = sortedSet([...pieces, ...set].map(({ unit }) => unit)).map((unit) =>
    nightOf(world, unit, of(unit), date, tomorrow),
  );
  const placed = nights.filter(({ station }) => station);
  const duties = sortedSet(pieces.map(({ unit, rotation }) => !unit && rotation)).map(of);
  const shown = duties.filter((own) => !own.some(({ travels, duty }) => travels || duty.standIn));
  const [today, after] = [date, tomorrow].map((day) => shown.filter(([{ duty }]) => duty.date === day));
  const anywhere =
    nights.filter(({ station, next }) => !station && !next).length + duties.length - shown.length;
  const firsts = [...placed.flatMap(({ next }) => next ?? []), ...after.map(([first]) => first)];
  const stations = sortedSet([
    ...placed.map(({ station }) => station),
    ...firsts.map(origin),
    ...[...today, ...after].flatMap((own) => [origin(own[0]), destination(own.at(-1))]),
  ]);
  return stations.flatMap((station) => {
    const isHere = (other) => samePlace(world, station, other);
    if (stations.find(isHere) !== station) return [];
    const starts = firsts.filter((piece) => isHere(origin(piece)));
    const stock = placed.filter((night) => isHere(night.station)).length + turnover(today, isHere).left;
    const shortfall = starts.filter(({ unit }) => unit).length + turnover(after, isHere).needed - stock;
    const times = starts.map(departure);
    if (shortfall <= anywhere || Math.max(...times) <= world.now) return [];
    return conflict('off-balance', [], undefined, starts, { station, dueAt: Math.min(...times), shortfall });
  });
}

export function offBalance(world) {
  const dates = sortedSet([...world.duties.values()].map(({ date }) => date));
  return [...world.types.keys()].flatMap((unitType) =>
    dates.flatMap((date) => shortages(world, unitType, date)),
  );
}

export function serviceOverdue(world) {
  // A hop with a section of unknown length counts for nothing.
  const metresOf = ({ trip, from, to }) =>
    total(range(from, to).map((hop) => total(sectionsOf(world, trip, hop).map(({ metres }) => metres)) || 0));
  return [...world.units.values()].flatMap(({ unit, at, kmToService }) => {
    if (kmToService == null) return [];
    const visits = [...world.appointments.values()].filter(
      (each) => each.unit === unit && seconds(each.end) > seconds(at),
    );
    const pieces = world.pieces.filter(
      (piece) =>
        piece.unit === unit &&
        departure(piece) >= seconds(at) &&
        visits.every(({ start }) => departure(piece) < seconds(start)),
    );
    const beyond = (count) => Math.round(total(pieces.slice(0, count).map(metresOf))) - kmToService * 1000;
    const over = pieces.find((_, index) => beyond(index + 1) > 0);
    if (!over || arrival(pieces.at(-1)) <= world.now) return [];
    return conflict('service-overdue', [over.trip], over, [over], {
      shortfall: Math.round(beyond(Infinity) / 100) / 10,
    });
  });
}
