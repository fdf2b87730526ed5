import type { User } from '../access/roles.ts';
import { Problem } from './problem.ts';

/** How many of something each user may have at once. */
export class Quota {
  readonly #held = new Map<User['name'], Set<symbol>>();
  readonly #most: number;
  readonly #things: string;

  constructor(most: number, things: string) {
    this.#most = most;
    this.#things = things;
  }

  /** Gives the function that hands it back, which may be called more than once. */
  take({ name }: User): () => void {
    const held = this.#held.get(name) ?? new Set();
    if (held.size >= this.#most)
      throw new Problem('rate-limited', `a user may have ${this.#most} ${this.#things}`, { retryAfter: 1 });
    const ticket = Symbol();
    this.#held.set(name, held.add(ticket));
    return () => {
      if (held.delete(ticket) && held.size === 0) this.#held.delete(name);
    };
  }
}
