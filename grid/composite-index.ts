import sortedBtree from 'sorted-btree';
import { type Field, itemsOf, type Scalar } from './fields.ts';
import type { Predicate } from './predicate.ts';

const BTree = sortedBtree.default;

export type Entry<Value> = readonly [key: string, value: Value];

/** The entries that meet the conditions on an index's fields, and the conditions that are left to test. */
export interface Selection<Value> {
  readonly entries: Entry<Value>[];
  readonly rest: readonly Predicate[];
}

/**
 * Finds the entries whose first field equals a value and whose second lies in a range. It holds the entries
 * themselves, side by side, so that an answer is copied out with no look-up or test for each.
 */
export class CompositeIndex<Value> {
  readonly names: readonly [string, string];
  readonly #first: Field<Value>;
  readonly #second: Field<Value>;
  readonly #groups = new Map<Scalar, Group<Value>>();

  constructor(names: readonly [string, string], first: Field<Value>, second: Field<Value>) {
    this.names = names;
    this.#first = first;
    this.#second = second;
  }

  /** Undefined unless the bound predicate is an AND that fixes the first field and compares the second. */
  select(predicate: Predicate): Selection<Value> | undefined {
    if (predicate.op !== 'and') return undefined;
    let item: Scalar | undefined;
    let low: Bound | undefined;
    let high: Bound | undefined;
    const rest: Predicate[] = [];
    for (const part of predicate.parts) {
      if (!('value' in part)) rest.push(part);
      else if (part.field === this.names[0] && part.op === '=' && item === undefined) item = part.value;
      else if (part.field !== this.names[1]) rest.push(part);
      else if (part.op === '=' && !low && !high) low = high = part;
      else if ((part.op === '>' || part.op === '>=') && !low) low = part;
      else if ((part.op === '<' || part.op === '<=') && !high) high = part;
      else rest.push(part);
    }
    if (item === undefined || !(low ?? high)) return undefined;
    return { entries: this.#groups.get(item)?.between(low, high) ?? [], rest };
  }

  update(key: string, before: Value | undefined, after: Value | undefined): void {
    if (before !== undefined) this.#each(before, (group, rank) => group.remove(rank, key));
    if (after !== undefined) this.#each(after, (group, rank) => group.add(rank, [key, after]));
  }

  #each(value: Value, change: (group: Group<Value>, rank: Scalar) => void): void {
    const [rank] = itemsOf(this.#second.read(value));
    if (rank === undefined) return;
    for (const item of new Set(itemsOf(this.#first.read(value)))) {
      const group = this.#groups.get(item) ?? new Group();
      change(group, rank);
      if (group.isEmpty) this.#groups.delete(item);
      else this.#groups.set(item, group);
    }
  }
}

type Bound = Extract<Predicate, { value: Scalar }>;

/** The entries that share a first field, in a list for each value of the second. */
class Group<Value> {
  readonly #lists = new BTree<Scalar, Entry<Value>[]>(undefined, (a, b) => Number(a > b) - Number(a < b));
  readonly #positions = new Map<string, number>();

  get isEmpty(): boolean {
    return this.#positions.size === 0;
  }

  add(rank: Scalar, entry: Entry<Value>): void {
    const list = this.#lists.get(rank) ?? [];
    this.#positions.set(entry[0], list.push(entry) - 1);
    this.#lists.set(rank, list);
  }

  /** The last of its list takes its place. */
  remove(rank: Scalar, key: string): void {
    const list = this.#lists.get(rank) as Entry<Value>[];
    const position = this.#positions.get(key) as number;
    const last = list[list.length - 1];
    list[position] = last;
    this.#positions.set(last[0], position).delete(key);
    list.pop();
    if (list.length === 0) this.#lists.delete(rank);
  }

  between(low: Bound | undefined, high: Bound | undefined): Entry<Value>[] {
    const lists: Entry<Value>[][] = [];
    let count = 0;
    const from = low?.value ?? (this.#lists.minKey() as Scalar);
    const to = high?.value ?? (this.#lists.maxKey() as Scalar);
    this.#lists.forRange(from, to, high?.op !== '<', (rank, list) => {
      if (low?.op === '>' && rank === from) return;
      lists.push(list);
      count += list.length;
    });
    const entries = new Array<Entry<Value>>(count);
    let next = 0;
    for (const list of lists) for (let index = 0; index < list.length; index++) entries[next++] = list[index];
    return entries;
  }
}
