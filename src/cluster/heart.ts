import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';

export interface HeartSettings {
  readonly url: string;
  readonly network: string;
  readonly id: string;
  readonly leaseMilliseconds: number;
}

/** Keeps a member on the roll from a thread of its own, so that applying a whole plan does not cost it the lease. */
export class Heart {
  /** A lease that is taken before this could lapse while the thread loads. */
  readonly started: Promise<unknown>;
  readonly #worker: Worker;

  constructor(settings: HeartSettings, onError: (error: Error) => void) {
    this.#worker = new Worker(new URL(`./heartbeat${extname(import.meta.url)}`, import.meta.url), {
      workerData: settings,
    });
    this.#worker.on('error', onError);
    this.started = once(this.#worker, 'message');
  }

  /** What to say of the member, or nothing to stay off the roll. If it is not told for long, it stops beating. */
  tell(state: object | undefined): void {
    this.#worker.postMessage(state);
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }
}
