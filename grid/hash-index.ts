import { type Field, itemsOf, type Scalar } from './fields.ts';

const NO_KEYS: ReadonlySet<string> = new Set();

/** Finds the keys whose field equals a value. */
export class HashIndex<Value> {
  readonly #field: Field<Value>;
  readonly #buckets = new Map<Scalar, Set<string>>();

  constructor(field: Field<Value>) {
    this.#field = field;
  }

  keys(item: Scalar): ReadonlySet<string> {
    return this.#buckets.get(item) ?? NO_KEYS;
  }

  has(item: Scalar): boolean {
    return this.#buckets.has(item);
  }

  /** The distinct values of the field. */
  items(): Iterable<Scalar> {
    return this.#buckets.keys();
  }

  update(key: string, before: Value | undefined, after: Value | undefined): void {
    const old = before === undefined ? undefined : this.#field.read(before);
    const fresh = after === undefined ? undefined : this.#field.read(after);
    if (old === fresh) return;
    for (const item of itemsOf(old)) {
      const bucket = this.#buckets.get(item);
      if (bucket?.delete(key) && bucket.size === 0) this.#buckets.delete(item);
    }
    for (const item of itemsOf(fresh)) {
      const bucket = this.#buckets.get(item);
      if (bucket) bucket.add(key);
      else this.#buckets.set(item, new Set<string>().add(key));
    }
  }
}
