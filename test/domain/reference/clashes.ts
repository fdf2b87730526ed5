import { range, seconds } from './calls.ts';
import { destination, origin } from './rotations.ts';
import { conflict, mayBeDecided, onHop, sectionsOf, total } from './world.ts';

const runs = (trip, hop) => trip.running.includes(hop);
const published = (trip, moment) => trip.published[moment];
const overlapOf = (a, b) => Math.min(a.end, b.end) - Math.max(a.start, b.start);
const linksInto = ({ links }, { trip, call }) => links.filter(({ b }) => b.trip === trip && b.from === call);
const linksFrom = ({ links }, { trip, call }) => links.filter(({ a }) => a.trip === trip && a.to === call);
const piecesAt = (world, { trip, call }) => onHop(world, trip, runs(trip, call) ? call : call - 1);

/** Each use says `when` it takes its place, by any times, and leaving out any `turns`. */
function platformUses(world, trip) {
  return range(0, trip.calls.length)
    .filter((call) => trip.platforms[call] && (runs(trip, call - 1) || runs(trip, call)))
    .map((call) => {
      const { station, platform: plannedPlatform } = trip.calls[call];
      const platform = trip.platforms[call];
      const turns = linksInto(world, { trip, call }).filter(
        ({ a, b, sound, gap }) =>
          sound && gap < 1800 && destination(a) === origin(b) && a.trip.platforms[a.to] === platform,
      );
      const when = (timeOf, counted = turns) => {
        const [arrives, leaves] = [timeOf(trip, 2 * call), timeOf(trip, 2 * call + 1)];
        const dwell = published(trip, 2 * call + 1) - published(trip, 2 * call);
        const own = runs(trip, call - 1) ? arrives : leaves - (counted.length > 0 ? 0 : dwell);
        const start = Math.min(own, ...counted.map(({ a }) => timeOf(a.trip, 2 * a.to)));
        return { start, end: Math.max(start + 30, runs(trip, call) ? leaves : arrives + dwell) };
      };
      return {
        trip,
        call,
        station,
        platform,
        place: `${station} ${platform}`,
        moved: platform !== plannedPlatform,
        turns,
        when,
      };
    });
}

function trackUses(world, trip) {
  return trip.running.flatMap((call) => {
    const sections = sectionsOf(world, trip, call);
    const share = (count) => total(sections.slice(0, count).map(({ length }) => length || 1));
    return sections.flatMap(({ from, to, singleTrack }, index) => {
      const when = (timeOf) => {
        const [leaves, arrives] = [timeOf(trip, 2 * call + 1), timeOf(trip, 2 * call + 2)];
        const at = (count) => Math.round(leaves + ((arrives - leaves) * share(count)) / share(Infinity));
        return { start: at(index), end: at(index + 1) };
      };
      return singleTrack ? { trip, call, station: to, place: [from, to].sort().join(), turns: [], when } : [];
    });
  });
}

function isOneTrain(world, one, other) {
  const hasNoCirculation = ({ trip }) =>
    world.pieces.every((piece) => piece.trip !== trip || (piece.duty.standIn && !piece.unit));
  const becomes = (first, second) => {
    const [ends, starts] = [!runs(first.trip, first.call), !runs(second.trip, second.call - 1)];
    return (
      (second.trip.continues === first.trip.trip && second.trip.date === first.trip.date) ||
      linksFrom(world, first).some((link) => linksInto(world, second).includes(link)) ||
      (hasNoCirculation(first) && (hasNoCirculation(second) ? ends || starts : ends && starts))
    );
  };
  const share = (linksOf, end) =>
    linksOf(world, one).some((link) =>
      linksOf(world, other).some((same) => same[end].trip === link[end].trip),
    );
  return becomes(one, other) || becomes(other, one) || share(linksFrom, 'b') || share(linksInto, 'a');
}

const subsets = ([first, ...rest]) =>
  first ? subsets(rest).flatMap((each) => [[first, ...each], each]) : [[]];

function clash(world, kind, pair) {
  const [first, second] = pair
    .map((use) => ({ ...use, ...use.when(world.forecast) }))
    .sort((a, b) => a.start - b.start || (a.trip.key < b.trip.key ? -1 : 1));
  const shortfall = overlapOf(first, second);
  if (shortfall < 30 || Math.min(first.end, second.end) <= world.now) return [];
  // A turn that a decision brought about is not the plan's.
  const asPlanned = ({ turns, when }) =>
    (mayBeDecided(
      world,
      turns.flatMap(({ a, b }) => [a, b]),
    )
      ? subsets(turns)
      : [turns]
    ).map((counted) => when(published, counted));
  const readings = asPlanned(first).flatMap((a) =>
    asPlanned(second).map((b) => {
      const planned = first.moved || second.moved ? 0 : overlapOf(a, b);
      return {
        dueAt: Math.max(a.start, b.start),
        inPlan: (planned > 0 && shortfall < planned + 60) || undefined,
      };
    }),
  );
  const distinct = [...new Map(readings.map((each) => [JSON.stringify(each), each])).values()];
  const pieces = pair.flatMap((use) => piecesAt(world, use));
  return distinct.map((reading) =>
    conflict(kind, [first.trip, second.trip], undefined, pieces, {
      station: first.station,
      shortfall,
      ...reading,
      maybe: distinct.length > 1,
    }),
  );
}

export function clashes(world) {
  const pairs = (usesOf) => {
    const uses = [...world.trips.values()].flatMap((trip) => usesOf(world, trip));
    return uses.flatMap((one, index) =>
      uses
        .slice(0, index)
        .filter(({ place, trip }) => place === one.place && trip !== one.trip)
        .map((other) => [one, other]),
    );
  };
  return [
    ...pairs(platformUses).flatMap((pair) => {
      const found = clash(world, 'platform-clash', pair);
      return found.length > 0 && isOneTrain(world, ...pair) ? [] : found;
    }),
    ...pairs(trackUses)
      .filter(([one, other]) => one.station !== other.station)
      .flatMap((pair) => clash(world, 'single-track-clash', pair)),
  ];
}

export function closedPlatforms(world, trip) {
  return [...world.blockages.values()].flatMap(({ from, platform, start, end }) =>
    platformUses(world, trip)
      .filter((use) => use.station === from && use.platform === platform)
      .filter((use) => {
        const there = use.when(world.forecast);
        return (
          there.end > world.now &&
          overlapOf(there, { start: seconds(start), end: end ? seconds(end) : Infinity }) > 0
        );
      })
      .map((use) => conflict('platform-clash', [trip], { trip, from: use.call }, piecesAt(world, use))),
  );
}
