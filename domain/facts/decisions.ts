import type { Event, EventOf } from '../events/schemas.ts';
import { Refusal } from '../refusal.ts';
import { type Seconds, toSeconds } from '../time.ts';
import { datedKey, departureFrom, findRange, plannedTimes, visitOf } from './calls.ts';
import type { Facts } from './maps.ts';
import { type Applied, decisionCause, requireSubject, sameData } from './subjects.ts';
import type { Decision, Duty, Leg } from './types.ts';

/** A duty remembers this many decisions, to name one as a conflict's cause. */
const MAX_DECISIONS = 50;

export function assignDuty(facts: Facts, event: EventOf<'duty.assigned'>, at: Seconds): Applied {
  const duty = currentDuty(facts, event, event.duty, at);
  if (!duty) return false;
  const after =
    event.after == null
      ? Math.min(...duty.legs.flatMap((leg) => departures(facts, leg)[0] ?? []).filter((time) => time >= at))
      : toSeconds(event.after);
  if (after === Infinity) return false;

  const unit = event.unit ?? undefined;
  const [before, handed] = split(facts, duty.legs, after);
  const taken = handed.map((leg) => ({ ...leg, unit }));
  const assignments = [...duty.assignments.filter((earlier) => earlier.after < after), { after, unit }];
  const decision = decisionOn(facts, [...handed, ...taken], event, duty.duty);
  decide(facts, { ...duty, assignments }, [...before, ...taken], decision);
  return true;
}

export function swapDuties(facts: Facts, event: EventOf<'duties.swapped'>, at: Seconds): Applied {
  const [a, b] = event.duties.map((id) => currentDuty(facts, event, id, at));
  if (!a || !b) return false;
  const after = toSeconds(event.after);
  const [aBefore, aAfter] = split(facts, a.legs, after);
  const [bBefore, bAfter] = split(facts, b.legs, after);
  const toA = withUnitsOf(facts, a, bAfter);
  const toB = withUnitsOf(facts, b, aAfter);
  const decision = decisionOn(facts, [...aAfter, ...bAfter, ...toA, ...toB], event, `${a.duty}+${b.duty}`);
  decide(facts, a, [...aBefore, ...toA], decision);
  decide(facts, b, [...bBefore, ...toB], decision);
  return true;
}

export function cutDuty(facts: Facts, event: EventOf<'duty.cut'>, at: Seconds): Applied {
  const duty = currentDuty(facts, event, event.duty, at);
  if (!duty) return false;
  const [before, rest] = split(facts, duty.legs, toSeconds(event.after));
  const [dropped, after] = split(facts, rest, event.until == null ? Infinity : toSeconds(event.until));
  if (dropped.length === 0) return false;
  decide(facts, duty, [...before, ...after], {
    ...decisionOn(facts, dropped, event, duty.duty),
    dropped: dropped.map(({ tripKey }) => tripKey),
  });
  return true;
}

function currentDuty(
  facts: Facts,
  event: EventOf<'duty.assigned' | 'duty.cut' | 'duties.swapped'>,
  id: string,
  at: Seconds,
): Duty | undefined {
  const duty = requireSubject(facts, facts.duties, datedKey(event.date, id), at);
  const seen = event.versions && Object.hasOwn(event.versions, id) ? event.versions[id] : undefined;
  if (duty && seen !== undefined && seen !== duty.version) {
    throw new Refusal(
      `versions: duty ${id} has changed since version ${seen}, and is now at ${duty.version}`,
    );
  }
  return duty;
}

/** The planned departure of each hop of a leg; none if its trip or calls are gone. */
function departures(facts: Facts, leg: Leg): Seconds[] {
  const trip = facts.trips.get(leg.tripKey);
  const range = trip && findRange(trip, leg.from, leg.to);
  if (!range) return [];
  const planned = plannedTimes(trip);
  return Array.from({ length: range.to - range.from }, (_, hop) => planned[departureFrom(range.from + hop)]);
}

/** Parts legs into the hops planned to depart before a time and the rest. */
function split(facts: Facts, legs: readonly Leg[], time: Seconds): [before: Leg[], after: Leg[]] {
  const before: Leg[] = [];
  const after: Leg[] = [];
  for (const leg of legs) {
    const hop = departures(facts, leg).findIndex((departure) => departure >= time);
    const trip = facts.trips.get(leg.tripKey);
    if (!trip || hop < 0) before.push(leg);
    else if (hop === 0) after.push(leg);
    else {
      const cut = visitOf(trip, (findRange(trip, leg.from)?.from ?? 0) + hop);
      before.push({ ...leg, to: cut });
      after.push({ ...leg, from: cut, travels: undefined });
    }
  }
  return [before, after];
}

/** Gives legs that join a duty the unit that the duty has at their time. */
function withUnitsOf(facts: Facts, duty: Duty, legs: readonly Leg[]): Leg[] {
  return duty.assignments.reduce(
    (given, { after, unit }) => {
      const [before, rest] = split(facts, given, after);
      return [...before, ...rest.map((leg) => ({ ...leg, unit }))];
    },
    legs.map((leg): Leg => ({ ...leg, unit: duty.planned.unit })),
  );
}

function decisionOn(facts: Facts, legs: readonly Leg[], event: Event, subject: string): Decision {
  const times = legs.flatMap((leg) => departures(facts, leg));
  return {
    at: toSeconds(event.at),
    type: event.type,
    by: event.by ?? undefined,
    start: times.reduce((a, b) => Math.min(a, b), Infinity),
    end: times.reduce((a, b) => Math.max(a, b), -Infinity),
    units: [...new Set(legs.flatMap((leg) => leg.unit ?? []))],
    cause: decisionCause(event, subject),
  };
}

function decide(facts: Facts, duty: Duty, legs: readonly Leg[], decision: Decision): void {
  facts.duties.set(datedKey(duty.date, duty.duty), {
    ...duty,
    legs: mend(legs),
    decisions: [...duty.decisions, decision].slice(-MAX_DECISIONS),
    version: duty.version + 1,
  });
}

/** Joins the halves of a leg that a decision once cut, where one unit runs both again. */
function mend(legs: readonly Leg[]): Leg[] {
  const mended: Leg[] = [];
  for (const leg of legs) {
    const meets = (first: Leg): boolean =>
      first.tripKey === leg.tripKey && first.unit === leg.unit && sameData(first.to, leg.from);
    const index = typeof leg.from === 'object' ? mended.findIndex(meets) : -1;
    if (index < 0) mended.push(leg);
    else mended[index] = { ...mended[index], to: leg.to };
  }
  return mended;
}
