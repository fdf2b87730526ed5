import type { Event } from '../events/schemas.ts';
import type { Seconds } from '../time.ts';
import { namedCause } from './subjects.ts';
import type { Sourced } from './types.ts';

/** How many facts in a row about one thing can be retracted, with the one before coming back into force. */
const MAX_RETRACTIONS = 8;

export function sourced(event: Event, at: Seconds): Sourced {
  return { at, id: event.id ?? undefined, source: event.source ?? undefined, cause: namedCause(event) };
}

/**
 * Adds a live fact to a sorted list, after its equals. Older facts that say the same `thing` for the same
 * source go, except those that a retraction could bring back; so the result does not depend on arrival order.
 */
export function record<Fact extends Sourced>(
  list: readonly Fact[],
  fact: Fact,
  comesAfter: (other: Fact) => boolean,
  sameThing: (other: Fact) => boolean,
): Fact[] {
  const result = list.toSpliced(list.findLastIndex(comesAfter) + 1, 0, fact);
  let kept = 0;
  for (let index = result.length - 1; index >= 0; index--) {
    const other = result[index];
    if (other.source !== fact.source || !sameThing(other)) continue;
    if (kept > MAX_RETRACTIONS) result.splice(index, 1);
    else kept = other.id === undefined ? Infinity : kept + 1;
  }
  return result;
}
