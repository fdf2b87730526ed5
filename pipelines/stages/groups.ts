import type { Aggregate } from './aggregates.ts';

type Scalar = string | number | boolean | null | undefined;

/** A list groups by several things at once. */
export type Key = Scalar | readonly Scalar[];

interface Group<State> {
  readonly key: Key;
  state: State;
  changed: boolean;
}

export type SavedGroups<State> = [key: Key, state: State, changed: boolean][];

/** The state of an aggregate for each key, and which of them have changed. */
export class Groups<Item, State, Value> {
  readonly #aggregate: Aggregate<Item, State, Value>;
  readonly #groups = new Map<Scalar, Group<State>>();
  readonly #changed: Group<State>[] = [];

  constructor(aggregate: Aggregate<Item, State, Value>) {
    this.#aggregate = aggregate;
  }

  add(key: Key, record: Item): void {
    const aggregate = this.#aggregate;
    const group = this.#groups.get(identityOf(key));
    if (group) {
      group.state = aggregate.add(group.state, record);
      this.#touch(group);
    } else this.#touch(this.#open(key, aggregate.add(aggregate.create(), record)));
  }

  /** The values that have changed since the last call, or all. */
  *take(all: boolean): Iterable<[Key, Value]> {
    const changed = this.#changed.splice(0);
    for (const group of all ? this.#groups.values() : changed) {
      const { key, state } = group;
      group.changed = false;
      if (this.#aggregate.finish) yield [key, this.#aggregate.finish(state)];
      else yield [key, (typeof state === 'object' ? structuredClone(state) : state) as unknown as Value];
    }
  }

  save(): SavedGroups<State> {
    return Array.from(this.#groups.values(), ({ key, state, changed }) => [key, state, changed]);
  }

  absorb(saved: SavedGroups<State>): void {
    for (const [key, state, changed] of saved) {
      const known = this.#groups.get(identityOf(key));
      if (known) known.state = this.#aggregate.merge?.(known.state, state) as State;
      const group = known ?? this.#open(key, state);
      if (changed) this.#touch(group);
    }
  }

  #open(key: Key, state: State): Group<State> {
    // A slice of a string keeps the whole of it alive, and is slower to compare.
    const own = typeof key === 'string' && key.length > 12 ? structuredClone(key) : key;
    const group = { key: own, state, changed: false };
    this.#groups.set(identityOf(own), group);
    return group;
  }

  #touch(group: Group<State>): void {
    if (group.changed) return;
    group.changed = true;
    this.#changed.push(group);
  }
}

function identityOf(key: Key): Scalar {
  if (typeof key !== 'object' || key === null) return key;
  if (!Array.isArray(key)) throw new TypeError('a key must be text, a number, a boolean, or a list of those');
  return `\0${JSON.stringify(key)}`;
}
