import type { Scalar } from './fields.ts';
import type { HashIndex } from './hash-index.ts';
import type { IntervalIndex } from './interval-index.ts';
import type { Predicate } from './predicate.ts';
import type { SortedIndex } from './sorted-index.ts';

export interface Indexes<Value> {
  readonly hash: Readonly<Record<string, HashIndex<Value> | undefined>>;
  readonly sorted: Readonly<Record<string, SortedIndex<Value> | undefined>>;
  readonly interval?: { readonly start: string; readonly end: string; readonly index: IntervalIndex<Value> };
}

/** A way to find a superset of a predicate's matches without reading the whole map. */
export interface Access {
  readonly description: string;
  readonly keys: ReadonlySet<string>;
}

/** Picks the index that leaves the fewest entries to test, if any can serve this bound predicate. */
export function chooseAccess<Value>(predicate: Predicate, indexes: Indexes<Value>): Access | undefined {
  if (predicate.op === 'or') return union(predicate.parts.map((part) => chooseAccess(part, indexes)));
  const parts = predicate.op === 'and' ? predicate.parts : [predicate];
  // A hash bucket knows its size, but a range must be walked: try ranges only when there is no bucket.
  return smallest(parts.map((part) => exact(part, indexes))) ?? smallest(ranges(parts, indexes));
}

function exact<Value>(part: Predicate, indexes: Indexes<Value>): Access | undefined {
  if (part.op === 'or') return chooseAccess(part, indexes);
  if (part.op !== '=') return undefined;
  const keys = indexes.hash[part.field]?.keys(part.value);
  return keys && { description: `hash index on ${part.field}`, keys };
}

function ranges<Value>(parts: readonly Predicate[], { sorted, interval }: Indexes<Value>): Access[] {
  const found: Access[] = [];
  if (interval) {
    const { high } = bounds(parts, interval.start);
    const { low } = bounds(parts, interval.end);
    if (typeof low === 'number' && typeof high === 'number') {
      const keys = new Set(interval.index.candidates(low, high));
      return [{ description: `interval index on ${interval.start}, ${interval.end}`, keys }];
    }
  }
  for (const [field, index] of Object.entries(sorted)) {
    const { low, high } = bounds(parts, field);
    if (!index || (low === undefined && high === undefined)) continue;
    found.push({ description: `sorted index on ${field}`, keys: new Set(index.keys(low, high)) });
  }
  return found;
}

function bounds(parts: readonly Predicate[], field: string): { low?: Scalar; high?: Scalar } {
  let low: Scalar | undefined;
  let high: Scalar | undefined;
  for (const part of parts) {
    if (!('value' in part) || part.field !== field) continue;
    if (!part.op.startsWith('<') && (low === undefined || part.value > low)) low = part.value;
    if (!part.op.startsWith('>') && (high === undefined || part.value < high)) high = part.value;
  }
  return { low, high };
}

function smallest(choices: readonly (Access | undefined)[]): Access | undefined {
  return choices.filter((choice) => choice !== undefined).sort((a, b) => a.keys.size - b.keys.size)[0];
}

function union(choices: readonly (Access | undefined)[]): Access | undefined {
  if (!choices.every((choice) => choice !== undefined)) return undefined;
  return {
    description: [...new Set(choices.flatMap((choice) => choice.description || []))].join(' and '),
    keys: new Set(choices.flatMap((choice) => [...choice.keys])),
  };
}
