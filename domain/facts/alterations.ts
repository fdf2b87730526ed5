import type { Cause } from '../conflict.ts';
import type { EventOf } from '../events/schemas.ts';
import type { Seconds } from '../time.ts';
import { findCall, requireCall, requireRange, visitOf } from './calls.ts';
import { record, sourced } from './history.ts';
import type { Facts } from './maps.ts';
import type { Applied } from './subjects.ts';
import type { Alterations, Cancellation, PlatformChange, Sourced, Trip } from './types.ts';

export const NO_ALTERATIONS: Alterations = { cancellations: [], platforms: [] };

export function cancellation(
  trip: Trip,
  range: Parameters<typeof requireRange>[1],
  origin: Sourced,
  reinstates = false,
): Cancellation {
  const { from, to } = requireRange(trip, range);
  return {
    ...origin,
    from: range.from == null ? undefined : from,
    to: range.to == null ? undefined : to,
    reinstates,
  };
}

export function withCancellation(list: readonly Cancellation[], fact: Cancellation): Cancellation[] {
  return record(
    list,
    fact,
    (other) => other.at <= fact.at,
    (other) => other.from === fact.from && other.to === fact.to && other.reinstates === fact.reinstates,
  );
}

export function cancelOrReinstate(
  facts: Facts,
  event: EventOf<'trip.cancelled' | 'trip.reinstated'>,
  trip: Trip,
  key: string,
  at: Seconds,
): Applied {
  const old = facts.alterations.get(key) ?? NO_ALTERATIONS;
  const fact = cancellation(trip, event, sourced(event, at), event.type === 'trip.reinstated');
  const cancellations = withCancellation(old.cancellations, fact);
  facts.alterations.set(key, { ...old, cancellations });
  return cancellations.includes(fact);
}

export function changePlatform(
  facts: Facts,
  event: EventOf<'trip.replatformed'>,
  trip: Trip,
  key: string,
  at: Seconds,
): Applied {
  const old = facts.alterations.get(key) ?? NO_ALTERATIONS;
  const call = requireCall(trip, 'call', event.call);
  const fact = { ...sourced(event, at), call, platform: event.platform };
  const platforms = record(
    old.platforms,
    fact,
    (other) => other.at <= at,
    (other) => other.call === call,
  );
  facts.alterations.set(key, { ...old, platforms });
  return platforms.findLast((other) => other.call === call) === fact;
}

export function platformChange(facts: Facts, key: string, call: number): PlatformChange | undefined {
  return facts.alterations.get(key)?.platforms.findLast((change) => change.call === call);
}

/** A change of platform is a decision, unless it named another cause. */
export function causeOfChange({ cause, id }: PlatformChange, { trip }: Trip): Cause {
  return cause ?? { kind: 'decision', id: id ?? trip };
}

/** For each hop, the newest cancellation in force. Empty where nothing was ever cancelled. */
export function cancelledHops(trip: Trip, alterations = NO_ALTERATIONS): (Cancellation | undefined)[] {
  const { cancellations } = alterations;
  if (cancellations.length === 0) return [];
  return trip.stations.slice(1).map((_, hop) => {
    let inForce: Cancellation[] = [];
    for (const fact of cancellations) {
      if (hop < (fact.from ?? 0) || hop >= (fact.to ?? Infinity)) continue;
      if (!fact.reinstates) inForce.push(fact);
      else inForce = inForce.filter(({ source }) => fact.source !== undefined && source !== fact.source);
    }
    return inForce.at(-1);
  });
}

/** Carries alterations over to a trip's new calls. A cancellation shrinks to the calls that still exist. */
export function moveAlterations(facts: Facts, key: string, old: Trip, trip: Trip): void {
  const alterations = facts.alterations.get(key);
  if (!alterations) return;
  const moved = old.stations.map((_, call) => findCall(trip, visitOf(old, call)));
  const cancellations = alterations.cancellations.flatMap((fact) => {
    const left = moved.slice(fact.from, (fact.to ?? Infinity) + 1).filter((call) => call >= 0);
    const from = fact.from === undefined ? undefined : Math.min(...left);
    const to = fact.to === undefined ? undefined : Math.max(...left);
    return (from ?? 0) < (to ?? trip.stations.length - 1) ? { ...fact, from, to } : [];
  });
  const platforms = alterations.platforms
    .map((fact) => ({ ...fact, call: moved[fact.call] }))
    .filter(({ call }) => call >= 0);
  facts.alterations.set(key, { cancellations, platforms });
}
