import { callIndex, dated, range } from './calls.ts';
import { departure } from './rotations.ts';
import {
  conflict,
  firstOfEachUnit,
  hopsAhead,
  isPast,
  mayBeDecided,
  onHop,
  sectionsOf,
  unitsOn,
} from './world.ts';

const linkInto = ({ links }, piece) => links.find(({ b, sound }) => sound && b === piece);
const linkFrom = ({ links }, piece) => links.find(({ a, sound }) => sound && a === piece);

/** A train comes to `a`'s call `to`, and leaves `b`'s call `from`. */
function reverses(world, { a, b }) {
  const [came, leaves] = [sectionsOf(world, a.trip, a.to - 1).at(-1), sectionsOf(world, b.trip, b.from)[0]];
  return b.trip.calls[b.from].reverses ?? came?.from === leaves?.to;
}

const passing = (trip, call) => ({ a: { trip, to: call }, b: { trip, from: call } });

const isTurned = (world, trip, firstHop, lastHop) =>
  range(firstHop + 1, lastHop + 1).filter((call) => reverses(world, passing(trip, call))).length % 2 === 1;

const isMoved = (piece) =>
  piece.duty.decisions.some(({ first, last }) => first <= departure(piece) && departure(piece) <= last);

/** Front to back, if known. */
function orderOf(world, pieces, hop) {
  if (pieces.length < 2) return pieces;
  const [{ trip, from }] = pieces;
  const links = pieces.map((piece) => linkInto(world, piece));
  const [first] = links;
  const together = links.every(
    (link) => link && link.a.trip === first.a.trip && link.a.to === first.a.to && link.b.from === from,
  );
  const stated = new Set(pieces.flatMap(({ position }) => position ?? [])).size === pieces.length;
  const keeps = together && (!stated || pieces.some(isMoved));
  const before =
    keeps &&
    orderOf(
      world,
      links.map(({ a }) => a),
      first.a.to - 1,
    );
  if (before) {
    const order = before.map((piece) => linkFrom(world, piece).b);
    return reverses(world, first) === isTurned(world, trip, from, hop) ? order : order.reverse();
  }
  if (!stated) return undefined;
  const order = pieces.toSorted((a, b) => a.position - b.position);
  return isTurned(world, trip, 0, hop) ? order.reverse() : order;
}

/** Whether a cab is ahead on a hop, if known. It walks the whole rotation, hop by hop. */
function isAhead(world, piece, hop, cab) {
  const told = world.orientations.get(piece.unit);
  const steps = [];
  let [chain, turned] = [0, false];
  for (const each of world.pieces.filter(({ unit }) => unit === piece.unit)) {
    const link = linkInto(world, each);
    if (!link) chain++;
    for (const call of range(each.from, each.to)) {
      const way = call > each.from ? passing(each.trip, call) : link;
      if (way && reverses(world, way)) turned = !turned;
      steps.push({ piece: each, call, chain, turned });
    }
  }
  const visit = world.visits.get(told);
  const anchor =
    told &&
    steps.find(
      ({ piece: { trip }, call }) =>
        trip.key === dated(told.date, told.trip) && (!visit || call === callIndex(trip, visit)),
    );
  const here = steps.find((step) => step.piece === piece && step.call === hop);
  if (anchor?.chain !== here.chain) return undefined;
  return (told.cab.toUpperCase() === cab.toUpperCase()) === (anchor.turned === here.turned);
}

export function restrictedUnits(world, trip) {
  const defects = [...world.defects.values()].filter(({ effect }) => effect === 'not-leading');
  const leading = (from) =>
    onHop(world, trip, from).filter((piece) =>
      defects.some(
        ({ unit, cab }) =>
          unit === piece.unit &&
          orderOf(world, unitsOn(world, trip, from), from)?.[0].unit === unit &&
          (!cab || isAhead(world, piece, from, cab)),
      ),
    );
  return firstOfEachUnit(
    hopsAhead(world, trip).flatMap((from) => leading(from).map((piece) => ({ from, piece }))),
  ).map(({ from, piece }) => conflict('restricted-unit', [trip], { trip, from }, [piece]));
}

/** How a unit goes on from a call, and how it came to one: by staying on the trip, by a sound link, or not at all. */
const wayOn = (world, piece, call) => (piece.to > call ? passing(piece.trip, call) : linkFrom(world, piece));
const wayIn = (world, piece, call) =>
  piece.from < call ? passing(piece.trip, call) : linkInto(world, piece);
const nameOf = (way) => way && [way.a.trip.key, way.a.to, way.b.trip.key, way.b.from].join();

export function wrongEnds(world, trip) {
  const at = (call) => {
    const order = orderOf(world, unitsOn(world, trip, call - 1), call - 1) ?? [];
    const ways = order.map((piece) => wayOn(world, piece, call));
    const leaves = (way) => (way ? departure(way.b) : Infinity);
    const [stuck] = ways
      .filter((way) => leaves(way) < trip.planned[2 * call] + 900)
      .filter((way) => {
        const index = ways.indexOf(way);
        const inFront = reverses(world, way) ? ways.slice(index + 1) : ways.slice(0, index);
        return inFront.some((other) => leaves(other) > leaves(way));
      })
      .sort((a, b) => leaves(a) - leaves(b) || reverses(world, a) - reverses(world, b));
    if (!stuck) return [];
    const staysOn = stuck.b.trip === trip && stuck.b.from === call;
    if (leaves(stuck) <= world.now && isPast(world, trip, 2 * call + Number(staysOn))) return [];
    const trips = [...new Set([trip.trip, stuck.b.trip.trip])];
    return [conflict('wrong-end', [], { trip, from: call }, order, { trips, dueAt: leaves(stuck) })];
  };
  return range(1, trip.calls.length).flatMap(at);
}

export function couplings(world, trip) {
  return range(0, trip.calls.length).flatMap((call) => {
    if (isPast(world, trip, 2 * call + 1)) return [];
    const { coupling, couplingTime } = world.stations.get(trip.calls[call].station) ?? {};
    const found = [
      [call - 1, wayOn],
      [call, wayIn],
    ].flatMap(([hop, wayOf]) => {
      const pieces = unitsOn(world, trip, hop);
      const ways = pieces.map((piece) => wayOf(world, piece, call));
      if (new Set(ways.map(nameOf)).size < 2) return [];
      const known = ways.filter(Boolean);
      const least = Math.min(...known.map(({ a, b }) => departure(b) - a.trip.planned[2 * a.to]));
      const shunt = (more) => conflict('coupling-not-possible', [trip], { trip, from: call }, pieces, more);
      if (coupling === false) return shunt();
      const shortfall = (couplingTime ?? 180) - least;
      const maybe = couplingTime == null;
      const holds =
        shortfall > 0 &&
        (!maybe ||
          mayBeDecided(
            world,
            known.flatMap(({ a, b }) => [a, b]),
          ));
      return holds ? shunt({ shortfall, maybe }) : [];
    });
    return found[0]?.maybe ? found : found.slice(0, 1);
  });
}
