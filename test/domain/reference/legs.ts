import { dated, isVisit, range, seconds, stretch } from './calls.ts';

/** The legs on the trips that are known, with the hops of each. */
function placed({ trips }, legs) {
  return legs.flatMap((leg) => {
    const trip = trips.get(dated(leg.date, leg.trip));
    const calls = trip && stretch(trip, leg);
    return calls ? [{ leg, trip, hops: range(calls.from, calls.to) }] : [];
  });
}

const leaves = (trip, hop) => trip.planned[2 * hop + 1];

/** Parts legs into the hops planned to depart before a time, and the rest. */
function cut(facts, legs, time) {
  const halves = { before: [], after: [] };
  for (const leg of legs) {
    const { trip, hops = [] } = placed(facts, [leg])[0] ?? {};
    const first = hops.find((hop) => leaves(trip, hop) >= time);
    if (first === undefined) halves.before.push(leg);
    else if (first === hops[0]) halves.after.push(leg);
    else {
      halves.before.push({ ...leg, to: trip.calls[first].visit });
      halves.after.push({ ...leg, from: trip.calls[first].visit, travels: false });
    }
  }
  return halves;
}

/** Joins the halves of a cut leg that one unit runs. */
function mended(legs) {
  const meet = (a, b) =>
    a.trip === b.trip && a.date === b.date && a.unit === b.unit && isVisit(a.to) && a.to === b.from;
  const a = legs.find((leg) => legs.some((other) => meet(leg, other)));
  if (!a) return legs;
  const b = legs.find((other) => meet(a, other));
  return mended([...legs.filter((leg) => leg !== a && leg !== b), { ...a, to: b.to }]);
}

function handOver(facts, legs, { time, unit }) {
  const { before, after } = cut(facts, legs, time);
  return [...before, ...after.map((leg) => ({ ...leg, unit }))];
}

/** Notes the time in which a decision moved a duty's work. */
function decide(facts, duty, legs) {
  const times = placed(facts, legs).flatMap(({ trip, hops }) => hops.map((hop) => leaves(trip, hop)));
  duty.decisions.push({ first: Math.min(...times), last: Math.max(...times) });
}

export function assign(facts, duty, { unit, after, at }) {
  const starts = placed(facts, duty.legs).map(({ trip, hops }) => leaves(trip, hops[0]));
  const time = after ? seconds(after) : Math.min(...starts.filter((start) => start >= seconds(at)));
  duty.handovers.push({ time, unit });
  decide(facts, duty, cut(facts, duty.legs, time).after);
  duty.legs = mended(handOver(facts, duty.legs, { time, unit }));
}

export function shorten(facts, duty, { after, until }) {
  const { before, after: rest } = cut(facts, duty.legs, seconds(after));
  const { before: dropped, after: kept } = cut(facts, rest, until ? seconds(until) : Infinity);
  decide(facts, duty, dropped);
  if (dropped.length > 0) duty.legs = mended([...before, ...kept]);
}

export function swap(facts, duties, { after }) {
  const halves = duties.map(({ legs }) => cut(facts, legs, seconds(after)));
  for (const [index, duty] of duties.entries()) {
    decide(
      facts,
      duty,
      halves.flatMap((half) => half.after),
    );
    const taken = halves[1 - index].after.map((leg) => ({ ...leg, unit: duty.unit }));
    const staffed = duty.handovers.reduce((legs, handover) => handOver(facts, legs, handover), taken);
    duty.legs = mended([...halves[index].before, ...staffed]);
  }
}

export function legsOf(facts, duties = facts.duties.values()) {
  return [...duties].flatMap((duty) =>
    placed(facts, duty.legs).map(({ leg, trip, hops }) => ({
      trip,
      duty,
      unit: leg.unit,
      position: leg.position,
      travels: leg.travels,
      from: hops[0],
      to: hops.at(-1) + 1,
    })),
  );
}
