import { Refusal } from '../../domain/refusal.ts';

type Scalar = string | number | boolean | null;

/** A list groups by several things at once. */
export type Key = Scalar | readonly Scalar[];

/** Three words of four characters, and then the key's number plus one. */
const SLOT = 4;
const SHORT = 12;
const MAX_LOAD = 0.75;
/** So that nobody can choose keys that collide. It shows in no result. */
const SEED = (Math.random() * 2 ** 32) | 0;

/**
 * Numbers keys in the order in which they come. A short ASCII key lies in its slot of the hash table, so finding it
 * reads one line of the cache where a `Map` reads about five. That is most of the work in grouping.
 */
export class KeyNumbers {
  readonly keys: Key[] = [];
  readonly #others = new Map<Scalar, number>();
  #slots = new Int32Array(8 * SLOT);
  #used = 0;

  numberOf(key: Key): number {
    if (typeof key !== 'string' || key.length > SHORT) return this.#other(key);
    let first = 0;
    let second = 0;
    let third = 0;
    let unfit = 0;
    for (let at = 0; at < key.length; at++) {
      const code = key.charCodeAt(at);
      unfit |= (code - 1) & ~0x7f;
      third = (third << 8) | (second >>> 24);
      second = (second << 8) | (first >>> 24);
      first = (first << 8) | code;
    }
    if (unfit !== 0) return this.#other(key);
    const slots = this.#slots;
    const slot = seek(slots, first, second, third);
    if (slots[slot + 3] !== 0) return slots[slot + 3] - 1;
    slots.set([first, second, third, this.keys.push(key)], slot);
    if (SLOT * ++this.#used > MAX_LOAD * slots.length) this.#grow();
    return this.keys.length - 1;
  }

  #other(key: Key): number {
    const identity = identityOf(key);
    const known = this.#others.get(identity);
    if (known !== undefined) return known;
    // A slice of a string keeps the whole of it alive.
    const own = structuredClone(key);
    this.#others.set(identityOf(own), this.keys.length);
    return this.keys.push(own) - 1;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + 3] === 0) continue;
      const slot = seek(slots, old[from], old[from + 1], old[from + 2]);
      for (let word = 0; word < SLOT; word++) slots[slot + word] = old[from + word];
    }
    this.#slots = slots;
  }
}

/** The slot that has these words, or the free one where they belong. */
function seek(slots: Int32Array, first: number, second: number, third: number): number {
  const mask = slots.length - SLOT;
  let slot = mix(mix(mix(SEED ^ first) ^ second) ^ third) & mask;
  while (
    slots[slot + 3] !== 0 &&
    (slots[slot] !== first || slots[slot + 1] !== second || slots[slot + 2] !== third)
  )
    slot = (slot + SLOT) & mask;
  return slot;
}

function mix(word: number): number {
  const spread = Math.imul(word, 0x5bd1e995);
  return spread ^ (spread >>> 15);
}

function identityOf(key: Key): Scalar {
  if (key === undefined) throw new Refusal('its key is undefined; for a group of those with none, give null');
  if (typeof key !== 'object' || key === null) return key;
  if (!Array.isArray(key)) throw new TypeError('a key must be text, a number, a boolean, or a list of those');
  return `\0${JSON.stringify(key)}`;
}
