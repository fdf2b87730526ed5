import type { Fields } from './fields.ts';
import { type Change, GridMap, type MapOptions } from './map.ts';

/** Each key that a commit changed, once, in the order in which they were first written. */
export type ChangeSet = readonly Change[];

/** Work that was done and undone again. Committing it redoes its changes, without redoing the work. */
export interface Proposal<Result> {
  readonly result: Result;
  readonly changes: ChangeSet;
  readonly basis: number;
}

/** Maps that change together or not at all. Transactions are synchronous, so no reader sees half of one. */
export class Grid {
  readonly #listeners = new Set<(changes: ChangeSet) => void>();
  #log: Change[] = [];
  #depth = 0;
  #commits = 0;

  /** Declares a map: `grid.map<Unit>('units')({ fields, hash: ['unitType'] })`. */
  map<Value>(
    name: string,
  ): <Shape extends Fields<Value>>(options?: MapOptions<Value, Shape>) => GridMap<Value, Shape> {
    return (options = {}) =>
      new GridMap(name, options, (change) => {
        if (this.#depth === 0) throw new Error(`${name} was written outside a transaction`);
        this.#log.push(change);
      });
  }

  /** Every write of the open transaction so far. Its length marks a point to read on from. */
  get writes(): readonly Change[] {
    return this.#log;
  }

  /** Gives the function that removes the listener. */
  onCommit(listener: (changes: ChangeSet) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Runs `work`, and undoes its writes if it throws. Nested in another, it is undone alone. */
  transact<Result>(work: () => Result): Result {
    const mark = this.#log.length;
    let result: Result;
    this.#depth++;
    try {
      result = work();
    } catch (error) {
      this.#undo(mark);
      throw error;
    } finally {
      this.#depth--;
    }
    if (this.#depth === 0) {
      const log = this.#log;
      this.#log = [];
      this.#announce(this.#listeners.size > 0 ? collapse(log) : log);
    }
    return result;
  }

  /**
   * Runs `work` and leaves the grid as it was, so that readers see the last commit while a store decides. `inspect`
   * sees the grid with the changes still in it, and must not write.
   */
  propose<Result>(work: () => Result, inspect?: (changes: ChangeSet) => void): Proposal<Result> {
    if (this.#depth > 0) throw new Error('a proposal cannot be made within a transaction');
    this.#depth++;
    try {
      const result = work();
      const changes = collapse(this.#log);
      // A key that was written many times is then undone once.
      this.#log = [...changes];
      inspect?.(changes);
      return { result, changes, basis: this.#commits };
    } finally {
      this.#undo(0);
      this.#depth--;
    }
  }

  commit({ changes, basis }: Proposal<unknown>): void {
    if (basis !== this.#commits || this.#depth > 0)
      throw new Error('the grid has changed since the proposal');
    for (const { map, key, before, after } of changes) map.write(key, before, after);
    this.#announce(changes);
  }

  #announce(changes: ChangeSet): void {
    this.#commits++;
    for (const listener of this.#listeners) listener(changes);
  }

  #undo(mark: number): void {
    while (this.#log.length > mark) {
      const { map, key, before, after } = this.#log.pop() as Change;
      map.write(key, after, before);
    }
  }
}

function collapse(log: readonly Change[]): ChangeSet {
  const changes: Change[] = [];
  const positions = new Map<GridMap<unknown>, Map<string, number>>();
  for (const change of log) {
    const { map, key, after } = change;
    let keys = positions.get(map);
    if (!keys) {
      keys = new Map();
      positions.set(map, keys);
    }
    const position = keys.get(key);
    if (position === undefined) keys.set(key, changes.push(change) - 1);
    else changes[position] = { map, key, before: changes[position].before, after };
  }
  return changes.filter(({ before, after }) => before !== after);
}
