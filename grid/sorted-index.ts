import sortedBtree from 'sorted-btree';
import { type Field, itemsOf, type Scalar } from './fields.ts';

const BTree = sortedBtree.default;

type Entry = readonly [item: Scalar, key: string];

function compare([a, aKey]: Entry, [b, bKey]: Entry): number {
  if (a !== b) return a < b ? -1 : 1;
  if (aKey === bKey) return 0;
  return aKey < bKey ? -1 : 1;
}

/** Finds the keys whose field lies in a range. */
export class SortedIndex<Value> {
  readonly #read: Field<Value>['read'];
  readonly #tree = new BTree<Entry, undefined>(undefined, compare);

  constructor(field: Pick<Field<Value>, 'read'>) {
    this.#read = field.read;
  }

  lowest(): Scalar | undefined {
    return this.#tree.minKey()?.[0];
  }

  highest(): Scalar | undefined {
    return this.#tree.maxKey()?.[0];
  }

  /** In order of the field. Both ends are included, and an undefined end is open. */
  keys(low: Scalar | undefined, high: Scalar | undefined): string[] {
    const found: string[] = [];
    for (const [item, key] of this.#tree.keys(low === undefined ? undefined : [low, ''])) {
      if (high !== undefined && item > high) break;
      found.push(key);
    }
    return found;
  }

  /** The first key from `low` on, in order of the field, that passes a test. */
  find(low: Scalar, test: (key: string) => boolean): string | undefined {
    for (const [, key] of this.#tree.keys([low, ''])) if (test(key)) return key;
    return undefined;
  }

  update(key: string, before: Value | undefined, after: Value | undefined): void {
    const old = before === undefined ? undefined : this.#read(before);
    const fresh = after === undefined ? undefined : this.#read(after);
    if (old === fresh) return;
    for (const item of itemsOf(old)) this.#tree.delete([item, key]);
    for (const item of itemsOf(fresh)) this.#tree.set([item, key], undefined);
  }
}
