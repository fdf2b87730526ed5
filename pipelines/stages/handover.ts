import { addAbortListener } from 'node:events';
import type { Batch, Reading, Source } from './contracts.ts';

const IDLE_MILLISECONDS = 1000;

/** A source for a client that calls back. It holds one batch, and the client waits until the sink has taken that. */
export class Handover<Item> implements Source<Item> {
  readonly name: string;
  #waiting: { batch: Batch<Item>; taken(): void } | undefined;
  #wake: (() => void) | undefined;

  constructor(name: string) {
    this.name = name;
  }

  /** Once the run has ended, it never settles. */
  give(batch: Batch<Item>): Promise<void> {
    return new Promise((taken) => {
      this.#waiting = { batch, taken };
      this.#wake?.();
    });
  }

  /** Rejects with what a stage or the sink threw, and the run goes on. */
  offer(batch: Batch<Item>): Promise<void> {
    return new Promise((resolve, reject) => {
      void this.give({ ...batch, retry: (error) => reject(error.cause ?? error) }).then(resolve);
    });
  }

  async *read({ signal }: Pick<Reading, 'signal'>): AsyncIterable<Batch<Item>> {
    const wake = (): void => this.#wake?.();
    using _ticking = setInterval(wake, IDLE_MILLISECONDS);
    using _listening = addAbortListener(signal, wake);
    while (!signal.aborted) {
      if (!this.#waiting) await new Promise<void>((resolve) => (this.#wake = resolve));
      if (signal.aborted) return;
      const waiting = this.#waiting;
      this.#waiting = undefined;
      yield waiting?.batch ?? { records: [] };
      waiting?.taken();
    }
  }
}
