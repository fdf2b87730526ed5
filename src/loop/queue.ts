import { type Input, isPlanRecord } from './input.ts';

/** Input was not taken, and nothing of it applies. It can be sent again. */
export class Unavailable extends Error {
  override readonly name = 'Unavailable';
}

/** The loop stopped leading before it found out whether the input was stored. Its sender must not be told either. */
export class InDoubt extends Error {
  override readonly name = 'InDoubt';
}

interface Entry {
  input: Input;
  /** For a sender who waits until it is stored. */
  readonly stored?: { resolve(): void; reject(error: Error): void };
}

/**
 * Feeds pause while this many events are queued. It is about one batch, since input that waits longer ends up in
 * the part of the heap that is dear to clear. Plan records in a row apply as one, so more of those may wait.
 */
const FULL = { live: 1500, plan: 6000 };

/** The input that waits for the commit loop. Entries leave only once they are stored, or refused. */
export class Queue {
  #entries: Entry[] = [];
  #events = 0;
  #paused: (() => void)[] = [];

  get length(): number {
    return this.#entries.length;
  }

  get events(): number {
    return this.#events;
  }

  get isFull(): boolean {
    if (this.#events < FULL.live) return false;
    return this.#events >= FULL.plan || !isPlanRecord(this.#entries[this.#entries.length - 1].input);
  }

  push(input: Input, stored?: Entry['stored']): void {
    this.#entries.push({ input, stored });
    this.#events += weight(input);
  }

  /** Resolves as soon as there is room for more. */
  async room(): Promise<void> {
    if (this.isFull) await new Promise<void>((resolve) => this.#paused.push(resolve));
  }

  peek(count: number): Input[] {
    return this.#entries.slice(0, count).map((entry) => entry.input);
  }

  /** Marks the first input as one that the store will not take. */
  refuseFirst(refusal: string): void {
    const [first] = this.#entries;
    first.input = { ...first.input, refusal };
  }

  /** The first `count` inputs are stored. */
  shift(count: number): void {
    for (const entry of this.#forget(this.#entries.splice(0, count))) entry.stored?.resolve();
  }

  /** Turns away every input from index `from` on whose sender waits. Feeds keep their place. */
  turnAway(from: number, reason: string): void {
    const rest = this.#entries.splice(from);
    this.#entries = this.#entries.concat(rest.filter((entry) => !entry.stored));
    for (const entry of this.#forget(rest.filter((each) => each.stored)))
      entry.stored?.reject(new Unavailable(reason));
  }

  /** Lets go of the first `count` inputs, which may or may not be stored. */
  abandon(count: number, reason: string): void {
    for (const entry of this.#forget(this.#entries.splice(0, count)))
      entry.stored?.reject(new InDoubt(reason));
  }

  /** Turns away all who wait, and drops what feeds had queued. */
  clear(reason: string): void {
    for (const entry of this.#forget(this.#entries.splice(0))) entry.stored?.reject(new Unavailable(reason));
  }

  #forget(entries: Entry[]): Entry[] {
    for (const { input } of entries) this.#events -= weight(input);
    if (!this.isFull) for (const resume of this.#paused.splice(0)) resume();
    return entries;
  }
}

/** Large records count for more, so that junk cannot fill memory either. */
function weight({ events, original }: Input): number {
  return Math.max(1, events.length, Math.floor((original?.bytes.length ?? 0) / 4000));
}
