import type { Storage } from './binary-storage.ts';

const FIRST_CAPACITY = 16;
/** So that nobody can choose keys that collide. It shows in no result, since keys are listed in order of entry. */
const SEED = (Math.random() * 2 ** 32) | 0;

/**
 * A hash table for millions of entries. Its keys and their hashes lie in typed arrays, so the collector has no
 * strings to move, and neither a look-up nor growth visits other keys. A `Map` is faster while it is small.
 */
export class PackedStorage<Value> implements Storage<Value> {
  size = 0;
  /** Pairs of a hash and its entry's number plus one, probed in a line. At most half are in use. */
  #slots = new Int32Array(4 * FIRST_CAPACITY);
  /** All keys, end to end. Entry n has those from `#bounds[n]` to `#bounds[n + 1]`. */
  #codes = new Uint16Array(FIRST_CAPACITY);
  #bounds = new Uint32Array(FIRST_CAPACITY + 1);
  /** A deleted entry keeps its key, with no value, until the table is full. */
  #values: (Value | undefined)[] = [];
  /** The last look-up, since a write follows a read of the same key. */
  #sought: string | undefined;
  #hash = 0;
  #slot = 0;

  get(key: string): Value | undefined {
    const entry = this.#seek(key);
    return entry < 0 ? undefined : this.#values[entry];
  }

  set(key: string, value: Value): void {
    const entry = key === this.#sought ? this.#slots[this.#slot + 1] - 1 : this.#seek(key);
    if (entry < 0 || this.#values[entry] === undefined) this.size++;
    if (entry < 0) this.#append(key, value);
    else this.#values[entry] = value;
  }

  delete(key: string): void {
    const entry = this.#seek(key);
    if (entry < 0 || this.#values[entry] === undefined) return;
    this.#values[entry] = undefined;
    this.size--;
  }

  keys(): string[] {
    const codes = Buffer.from(this.#codes.buffer);
    const keys: string[] = [];
    this.#values.forEach((value, entry) => {
      if (value !== undefined)
        keys.push(codes.toString('utf16le', 2 * this.#bounds[entry], 2 * this.#bounds[entry + 1]));
    });
    return keys;
  }

  /** Gives the key's entry, or -1. Notes its slot, or the free one where it belongs. */
  #seek(key: string): number {
    const slots = this.#slots;
    const hash = hashOf(key);
    const mask = slots.length - 2;
    let slot = hash & mask;
    while (slots[slot + 1] !== 0 && !(slots[slot] === hash && this.#holds(slots[slot + 1] - 1, key))) {
      slot = (slot + 2) & mask;
    }
    this.#sought = key;
    this.#hash = hash;
    this.#slot = slot;
    return slots[slot + 1] - 1;
  }

  #holds(entry: number, key: string): boolean {
    const start = this.#bounds[entry];
    if (this.#bounds[entry + 1] - start !== key.length) return false;
    for (let at = 0; at < key.length; at++) if (this.#codes[start + at] !== key.charCodeAt(at)) return false;
    return true;
  }

  /** Takes the slot that was just sought. */
  #append(key: string, value: Value): void {
    const start = this.#bounds[this.#values.length];
    const end = start + key.length;
    if (end > this.#codes.length) this.#codes = filled(new Uint16Array(2 * end), this.#codes);
    const codes = this.#codes;
    for (let at = 0; at < key.length; at++) codes[start + at] = key.charCodeAt(at);
    const count = this.#values.push(value);
    this.#bounds[count] = end;
    this.#slots[this.#slot] = this.#hash;
    this.#slots[this.#slot + 1] = count;
    if (count + 1 < this.#bounds.length) return;
    this.#sought = undefined;
    if (2 * this.size > count) this.#grow();
    else this.#dropDeleted();
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.#slots = slots;
    this.#bounds = filled(new Uint32Array(slots.length / 4 + 1), this.#bounds);
  }

  #dropDeleted(): void {
    const keys = this.keys();
    const values = this.#values.filter((value) => value !== undefined);
    this.#slots.fill(0);
    this.#values = [];
    this.size = 0;
    for (const [entry, key] of keys.entries()) this.set(key, values[entry]);
  }
}

/** Folds at each step, so that the high bits reach the low ones that pick a slot. */
function hashOf(key: string): number {
  let hash = SEED;
  for (let at = 0; at < key.length; at++) {
    hash = Math.imul(hash ^ key.charCodeAt(at), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return hash;
}

function filled<Larger extends Uint16Array | Uint32Array>(
  larger: Larger,
  contents: ArrayLike<number>,
): Larger {
  larger.set(contents);
  return larger;
}
