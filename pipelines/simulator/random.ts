import { hash } from 'node:crypto';

/** Seeded random numbers (Mulberry32). Each list of keys gives a sequence of its own. */
export class Random {
  #state: number;

  constructor(...keys: (string | number)[]) {
    this.#state = hash('sha256', keys.join(' '), 'buffer').readInt32BE();
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  /** A whole number, with both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)];
  }

  /** Different items, or all of them if there are too few. */
  sample<Item>(items: readonly Item[], count: number): Item[] {
    const left = [...items];
    return items.slice(0, count).flatMap(() => left.splice(this.between(0, left.length - 1), 1));
  }
}
