import { Refusal } from '../../domain/refusal.ts';

type Scalar = string | number | boolean | null;

/** A list groups by several things at once. */
export type Key = Scalar | readonly Scalar[];

/** A short key is four words of four characters. */
const WORDS = 4;
const SHORT = 16;
/** So that nobody can choose keys that collide. They show in no result. */
const [A, B, C, D] = crypto.getRandomValues(new Int32Array(WORDS)).map((factor) => factor | 1);

/**
 * Numbers keys in the order in which they come. Short ASCII keys lie side by side as integers, the common ones mostly
 * first, so finding one reads two lines of the cache where a `Map` reads about five. That is most of the work in grouping.
 */
export class KeyNumbers {
  readonly keys: Key[] = [];
  readonly #others = new Map<Scalar, number>();
  /** By the key's number. */
  #words = new Int32Array(8 * WORDS);
  /** A hash table, at most half full, of those numbers plus one. */
  #slots = new Int32Array(16);

  numberOf(key: Key): number {
    if (typeof key !== 'string' || key.length > SHORT) return this.#other(key);
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    let unfit = 0;
    for (let at = 0; at < key.length; at++) {
      const code = key.charCodeAt(at);
      unfit |= (code - 1) & ~0x7f;
      d = (d << 8) | (c >>> 24);
      c = (c << 8) | (b >>> 24);
      b = (b << 8) | (a >>> 24);
      a = (a << 8) | code;
    }
    if (unfit !== 0) return this.#other(key);
    const slot = this.#seek(a, b, c, d);
    const found = this.#slots[slot];
    return found === 0 ? this.#add(key, [a, b, c, d]) : found - 1;
  }

  /** The slot of these words, or the free one where they belong. */
  #seek(a: number, b: number, c: number, d: number): number {
    const slots = this.#slots;
    const words = this.#words;
    const mask = slots.length - 1;
    const hash = Math.imul(a, A) + Math.imul(b, B) + Math.imul(c, C) + Math.imul(d, D);
    for (let slot = Math.imul(hash ^ (hash >>> 16), A) >>> Math.clz32(mask); ; slot = (slot + 1) & mask) {
      const at = WORDS * (slots[slot] - 1);
      if (at < 0 || ((words[at] ^ a) | (words[at + 1] ^ b) | (words[at + 2] ^ c) | (words[at + 3] ^ d)) === 0)
        return slot;
    }
  }

  #add(key: string, words: readonly number[]): number {
    // A slice of over twelve characters keeps the whole string alive.
    const number = this.keys.push(key.length > 12 ? structuredClone(key) : key) - 1;
    while (2 * number >= this.#slots.length) this.#grow();
    this.#words.set(words, WORDS * number);
    this.#place(number);
    return number;
  }

  #place(number: number): void {
    const [words, at] = [this.#words, WORDS * number];
    this.#slots[this.#seek(words[at], words[at + 1], words[at + 2], words[at + 3])] = number + 1;
  }

  #grow(): void {
    const [slots, words] = [this.#slots, this.#words];
    this.#slots = new Int32Array(2 * slots.length);
    this.#words = new Int32Array(2 * words.length);
    this.#words.set(words);
    for (const found of slots) if (found !== 0) this.#place(found - 1);
  }

  #other(key: Key): number {
    const identity = identityOf(key);
    const known = this.#others.get(identity);
    if (known !== undefined) return known;
    const own = structuredClone(key);
    this.#others.set(identityOf(own), this.keys.length);
    return this.keys.push(own) - 1;
  }
}

function identityOf(key: Key): Scalar {
  if (key === undefined) throw new Refusal('its key is undefined; for a group of those with none, give null');
  if (typeof key !== 'object' || key === null) return key;
  if (!Array.isArray(key)) throw new TypeError('a key must be text, a number, a boolean, or a list of those');
  return `\0${JSON.stringify(key)}`;
}
