import type { Field } from './fields.ts';
import { SortedIndex } from './sorted-index.ts';

/**
 * Finds the keys whose interval meets another. Intervals are grouped by the power of two above their length
 * and sorted by start, so one long interval does not widen the search for all the short ones.
 */
export class IntervalIndex<Value> {
  readonly #start: Field<Value>;
  readonly #end: Field<Value>;
  readonly #byReach = new Map<number, SortedIndex<Value>>();

  constructor(start: Field<Value>, end: Field<Value>) {
    this.#start = start;
    this.#end = end;
  }

  /** Every key that starts by `high` and ends from `low` on, with a few that end just before. */
  candidates(low: number, high: number): string[] {
    return [...this.#byReach].flatMap(([reach, starts]) => starts.keys(low - reach, high));
  }

  update(key: string, before: Value | undefined, after: Value | undefined): void {
    if (before !== undefined) this.#groupOf(before).update(key, before, undefined);
    if (after !== undefined) this.#groupOf(after).update(key, undefined, after);
  }

  #groupOf(value: Value): SortedIndex<Value> {
    const length = Number(this.#end.read(value) ?? Infinity) - Number(this.#start.read(value) ?? 0);
    const reach = 2 ** Math.ceil(Math.log2(Math.max(1, length)));
    const group = this.#byReach.get(reach) ?? new SortedIndex(this.#start);
    this.#byReach.set(reach, group);
    return group;
  }
}
