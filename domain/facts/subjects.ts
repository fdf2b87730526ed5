import type { GridMap } from '../../grid/map.ts';
import type { Cause } from '../conflict.ts';
import type { Event } from '../events/schemas.ts';
import type { Seconds } from '../time.ts';
import type { Facts } from './maps.ts';
import type { Stamped } from './types.ts';

/** False where something newer was already known, so that the event changed nothing. */
export type Applied = boolean;

/** Thrown when an event is about a subject that is not known yet. No `Error`, whose stack is costly. */
export class Unknown {
  readonly subject: string;

  constructor(subject: string) {
    this.subject = subject;
  }
}

/** The name of a subject among those of all maps. */
export function subjectOf(map: { readonly name: string }, key: string): string {
  return `${map.name}/${key}`;
}

export function removedAt(facts: Facts, map: { readonly name: string }, key: string): Seconds {
  return (facts.removals.size > 0 ? facts.removals.get(subjectOf(map, key))?.at : undefined) ?? -Infinity;
}

/** The subject of an event stamped `at`, or undefined if it was removed after that. */
export function requireSubject<Fact extends Stamped>(
  facts: Facts,
  map: GridMap<Fact>,
  key: string,
  at: Seconds,
): Fact | undefined {
  const fact = map.get(key);
  // A subject that is there was set after any removal.
  if (!(fact && fact.at <= at) && removedAt(facts, map, key) > at) return undefined;
  if (fact === undefined) throw new Unknown(subjectOf(map, key));
  return fact;
}

/**
 * Sets a fact unless a newer one, or a newer removal, stands. A fact that repeats the last one's
 * `definition` only renews its stamp, and so keeps what was decided since.
 */
export function replace<Fact extends Stamped>(
  facts: Facts,
  map: GridMap<Fact>,
  key: string,
  fact: Fact,
  definition: (fact: Fact) => unknown = (whole) => ({ ...whole, at: 0 }),
): Applied {
  const old = map.get(key);
  if (fact.at < Math.max(old?.at ?? -Infinity, removedAt(facts, map, key))) return false;
  if (!old || !sameData(definition(old), definition(fact))) map.set(key, fact);
  else if (old.at !== fact.at) map.set(key, { ...old, at: fact.at });
  return true;
}

/** Notes a removal, and puts `remains` in place of the fact unless that is newer. */
export function remove<Fact extends Stamped>(
  facts: Facts,
  map: GridMap<Fact>,
  key: string,
  at: Seconds,
  remains?: Fact,
): Applied {
  if (at < removedAt(facts, map, key)) return false;
  facts.removals.set(subjectOf(map, key), { at });
  if (at < (map.get(key)?.at ?? -Infinity)) return false;
  map.set(key, remains);
  return true;
}

/** Compares plain data whose properties were written in the same order. */
export function sameData(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** The cause that an event names, if any. */
export function namedCause({ cause }: Event): Cause | undefined {
  return cause ? { kind: cause.kind, id: cause.id ?? undefined } : undefined;
}

/** The cause of whatever follows from a controller's decision about `subject`. */
export function decisionCause(event: Event, subject: string): Cause {
  return namedCause(event) ?? { kind: 'decision', id: event.id ?? subject };
}
