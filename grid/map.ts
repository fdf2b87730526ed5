import { BinaryStorage, type Storage } from './binary-storage.ts';
import { CompositeIndex, type Entry } from './composite-index.ts';
import type { Fields, Scalar } from './fields.ts';
import { HashIndex } from './hash-index.ts';
import { IntervalIndex } from './interval-index.ts';
import { bind, matcher } from './matcher.ts';
import { PackedStorage } from './packed-storage.ts';
import { chooseAccess, type Indexes } from './planner.ts';
import { and, Column, type Columns, type Predicate } from './predicate.ts';
import { SortedIndex } from './sorted-index.ts';

const STORAGES: Record<'object' | 'binary' | 'packed', new <Value>() => Storage<Value>> = {
  object: Map,
  binary: BinaryStorage,
  packed: PackedStorage,
};

/** A more compact form of a map's values, for a store that writes them often. */
export interface Codec<Value> {
  encode(value: Value): unknown;
  decode(stored: unknown): Value;
}

export interface MapOptions<Value, Shape> {
  readonly fields?: Shape;
  readonly hash?: readonly NoInfer<keyof Shape & string>[];
  /** Each of these fields holds one value, not a list. */
  readonly sorted?: readonly NoInfer<keyof Shape & string>[];
  /** Two number fields: the start and the end. */
  readonly interval?: readonly [NoInfer<keyof Shape & string>, NoInfer<keyof Shape & string>];
  /** For `first = … AND second > …`. The second holds one value. It keeps the values on the heap, whatever the storage. */
  readonly composite?: readonly [NoInfer<keyof Shape & string>, NoInfer<keyof Shape & string>];
  readonly storage?: keyof typeof STORAGES;
  readonly codec?: Codec<Value>;
}

/** One key's value before and after; undefined where there is none. */
export interface Change<Value = unknown> {
  readonly map: GridMap<Value>;
  readonly key: string;
  readonly before: Value | undefined;
  readonly after: Value | undefined;
}

interface Index<Value> {
  update(key: string, before: Value | undefined, after: Value | undefined): void;
}

/** A typed map. Its values must never be mutated: undo, indexes and change sets all rely on that. */
export class GridMap<Value, Shape extends Fields<Value> = Fields<Value>> {
  readonly name: string;
  /** The typed predicate builder: `units.where.carriages.is('>', 3)`. */
  readonly where: Columns<Shape>;
  readonly codec: Codec<Value> | undefined;
  readonly #fields: Fields<Value>;
  readonly #storage: Storage<Value>;
  readonly #indexes: Indexes<Value>;
  readonly #composite: CompositeIndex<Value> | undefined;
  readonly #maintained: readonly Index<Value>[];
  readonly #record: (change: Change) => void;
  /** A predicate that is asked again is not bound again. */
  #asked: { readonly predicate: Predicate; readonly bound: Predicate } | undefined;

  constructor(name: string, options: MapOptions<Value, Shape>, record: (change: Change) => void) {
    const fields: Fields<Value> = options.fields ?? {};
    const each = <Made>(names: readonly string[] = [], make: (name: string) => Made) =>
      Object.fromEntries(names.map((field) => [field, make(field)]));
    const hash = each(options.hash, (field) => new HashIndex(fields[field]));
    const sorted = each(options.sorted, (field) => new SortedIndex(fields[field]));
    const [start, end] = options.interval ?? [];
    const interval =
      start && end ? { start, end, index: new IntervalIndex(fields[start], fields[end]) } : undefined;
    const pair = options.composite;

    this.name = name;
    this.where = each(Object.keys(fields), (field) => new Column(field)) as Columns<Shape>;
    this.codec = options.codec;
    this.#fields = fields;
    this.#storage = new STORAGES[options.storage ?? 'object']();
    this.#indexes = { hash, sorted, interval };
    this.#composite = pair && new CompositeIndex(pair, fields[pair[0]], fields[pair[1]]);
    this.#maintained = [
      ...Object.values(hash),
      ...Object.values(sorted),
      ...(interval ? [interval.index] : []),
      ...(this.#composite ? [this.#composite] : []),
    ];
    this.#record = record;
  }

  get size(): number {
    return this.#storage.size;
  }

  get(key: string): Value | undefined {
    return this.#storage.get(key);
  }

  /** In no fixed order. */
  keys(): Iterable<string> {
    return this.#storage.keys();
  }

  values(keys: Iterable<string> = this.keys()): Value[] {
    const values: Value[] = [];
    for (const key of keys) values.push(this.#storage.get(key) as Value);
    return values;
  }

  /** Only within a transaction. Setting undefined deletes the key. */
  set(key: string, after: Value | undefined): void {
    const before = this.#storage.get(key);
    if (before === after) return;
    this.#record({ map: this, key, before, after } as Change);
    this.write(key, before, after);
  }

  delete(key: string): void {
    this.set(key, undefined);
  }

  /** The values whose hash-indexed field equals, or lists, `item`. */
  find(field: keyof Shape & string, item: Scalar): Value[] {
    return this.values(this.hash(field).keys(item));
  }

  hash(field: keyof Shape & string): HashIndex<Value> {
    return this.#indexes.hash[field] ?? this.#noIndex('hash', field);
  }

  sorted(field: keyof Shape & string): SortedIndex<Value> {
    return this.#indexes.sorted[field] ?? this.#noIndex('sorted', field);
  }

  /** The entries that match, in no fixed order. */
  query(predicate: Predicate = and()): Entry<Value>[] {
    if (predicate !== this.#asked?.predicate)
      this.#asked = { predicate, bound: bind(predicate, this.#fields) };
    const { bound } = this.#asked;
    const selected = this.#composite?.select(bound);
    if (selected?.rest.length === 0) return selected.entries;
    const matches = matcher(bound, this.#fields);
    if (selected) return selected.entries.filter(([, value]) => matches(value));
    const found: Entry<Value>[] = [];
    for (const key of chooseAccess(bound, this.#indexes)?.keys ?? this.keys()) {
      const value = this.#storage.get(key) as Value;
      if (matches(value)) found.push([key, value]);
    }
    return found;
  }

  /** Names the index that `query` would use, and how many entries it would test. */
  explain(predicate: Predicate = and()): string {
    const bound = bind(predicate, this.#fields);
    const selected = this.#composite?.select(bound);
    if (selected)
      return `composite index on ${this.#composite?.names.join(', ')}: ${selected.entries.length} of ${this.size} entries`;
    const access = chooseAccess(bound, this.#indexes);
    return `${access?.description || 'full scan'}: ${access?.keys.size ?? this.size} of ${this.size} entries`;
  }

  /** For the grid alone: changes a value without recording it. */
  write(key: string, before: Value | undefined, after: Value | undefined): void {
    if (after === undefined) this.#storage.delete(key);
    else this.#storage.set(key, after);
    for (const index of this.#maintained) index.update(key, before, after);
  }

  #noIndex(kind: string, field: string): never {
    throw new Error(`${this.name} has no ${kind} index on ${field}`);
  }
}
