import type { Aggregate } from './aggregates.ts';
import { type Key, KeyNumbers } from './key-numbers.ts';

/** A group is `EMPTY` if its first record was refused. */
const [EMPTY, CHANGED, TAKEN] = [0, 1, 2];

export type SavedGroups<State> = [keys: Key[], states: State[], marks: Uint8Array];

/** The state of an aggregate for each key, and which of them have changed. */
export class Groups<Item, State, Value> {
  readonly #aggregate: Aggregate<Item, State, Value>;
  readonly #numbers = new KeyNumbers();
  readonly #states: State[] = [];
  readonly #changed: number[] = [];
  #marks = new Uint8Array(8);

  constructor(aggregate: Aggregate<Item, State, Value>) {
    this.#aggregate = aggregate;
  }

  add(key: Key, record: Item): void {
    const group = this.#groupOf(key);
    this.#states[group] = this.#aggregate.add(this.#states[group], record);
    this.#touch(group);
  }

  /** The values that have changed since the last call, or all. */
  *take(all: boolean): Iterable<[Key, Value]> {
    const { keys } = this.#numbers;
    const changed = this.#changed.splice(0);
    for (const group of all ? keys.keys() : changed) {
      if (this.#marks[group] === EMPTY) continue;
      this.#marks[group] = TAKEN;
      const state = this.#states[group];
      if (this.#aggregate.finish) yield [keys[group], this.#aggregate.finish(state)];
      else
        yield [keys[group], (typeof state === 'object' ? structuredClone(state) : state) as unknown as Value];
    }
  }

  save(): SavedGroups<State> {
    return [this.#numbers.keys, this.#states, this.#marks];
  }

  absorb([keys, states, marks]: SavedGroups<State>): void {
    for (const [index, state] of states.entries()) {
      if (marks[index] === EMPTY) continue;
      const group = this.#groupOf(keys[index]);
      const isNew = this.#marks[group] === EMPTY;
      this.#states[group] = isNew ? state : (this.#aggregate.merge?.(this.#states[group], state) as State);
      if (marks[index] === CHANGED) this.#touch(group);
      else if (isNew) this.#marks[group] = TAKEN;
    }
  }

  #groupOf(key: Key): number {
    const group = this.#numbers.numberOf(key);
    if (group < this.#states.length) return group;
    this.#states.push(this.#aggregate.create());
    if (group === this.#marks.length) {
      const marks = new Uint8Array(2 * group);
      marks.set(this.#marks);
      this.#marks = marks;
    }
    return group;
  }

  #touch(group: number): void {
    if (this.#marks[group] === CHANGED) return;
    this.#marks[group] = CHANGED;
    this.#changed.push(group);
  }
}
