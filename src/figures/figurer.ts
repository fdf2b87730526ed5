import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Seconds, writtenOffset } from '../../domain/time.ts';
import { storeUrl } from '../config.ts';
import type { PastParts } from '../http/past.ts';
import { inTurn } from '../in-turn.ts';
import type { Standing } from './ledger.ts';

/** What the thread starts with. */
export interface Setup {
  readonly url: string;
  readonly network: string;
  readonly retention: Seconds;
}

export interface Question {
  readonly standing: Standing;
  readonly stale: boolean;
  /** In hours. */
  readonly periods: readonly number[];
}

/** The figures of each period come as JSON, which the loop's thread need only pass on. */
export type Reply = { readonly answers: ReadonlyMap<number, string> } | { readonly error: string };

const THREAD = new URL(`./thread${extname(import.meta.url)}`, import.meta.url);
const IDLE_MILLISECONDS = 5 * 60_000;
const HEAP = { maxOldGenerationSizeMb: 512, maxYoungGenerationSizeMb: 16 };

/** A thread that has died may well die again at the same commit, so the next has to wait. */
const REST_MILLISECONDS = 60_000;

/** Has the figures worked out in a thread, which lives only while somebody asks for them. */
export class Figurer {
  readonly #parts: PastParts;
  readonly #wanted = new Set<number>();
  readonly #ask = inTurn(() => this.#askOnce());
  #worker: Worker | undefined;
  #hear: ((reply: Reply | undefined) => void) | undefined;
  #reply: Reply | undefined;
  #idle: NodeJS.Timeout | undefined;
  #diedAt = -Infinity;

  constructor(parts: PastParts) {
    this.#parts = parts;
    parts.signal.addEventListener('abort', () => this.#end());
  }

  /** Why the last question got no answer, if it got none. */
  get failure(): string | undefined {
    return this.#reply && 'error' in this.#reply ? this.#reply.error : undefined;
  }

  /** The figures as JSON, with all that was committed before the call, or else nothing. Callers share the work. */
  async figures(hours: number): Promise<string | undefined> {
    if (this.#parts.signal.aborted) return undefined;
    this.#wanted.add(hours);
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.#end(), IDLE_MILLISECONDS);
    await this.#ask();
    return this.#reply && 'answers' in this.#reply ? this.#reply.answers.get(hours) : undefined;
  }

  async #askOnce(): Promise<void> {
    const periods = [...this.#wanted];
    this.#wanted.clear();
    if (periods.length === 0 || performance.now() < this.#diedAt + REST_MILLISECONDS) return;
    const { loop, log } = this.#parts;
    const { stream, batch } = loop.head;
    const now = Math.floor(loop.now);
    const standing = { stream, batch, now, offset: writtenOffset(loop.engine.iso(now)) };
    const { promise, resolve } = Promise.withResolvers<Reply | undefined>();
    this.#hear = resolve;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ standing, stale: loop.stale !== undefined, periods } satisfies Question);
    const reply = await promise;
    if (reply && 'error' in reply && this.failure === undefined)
      log.warn({ reason: reply.error }, 'cannot work out the figures');
    this.#reply = reply;
  }

  #start(): Worker {
    const { config } = this.#parts;
    const workerData: Setup = { url: storeUrl(config), network: config.network, retention: config.retention };
    const worker = new Worker(THREAD, { workerData, resourceLimits: HEAP });
    // One that has been ended may still have something to say.
    return worker
      .on('message', (reply: Reply) => worker === this.#worker && this.#hear?.(reply))
      .on('error', ({ message }: Error) => {
        if (worker !== this.#worker) return;
        this.#worker = undefined;
        this.#diedAt = performance.now();
        this.#reply = { error: message };
        this.#parts.log.error({ reason: message }, 'the thread of the figures has died');
        this.#hear?.(this.#reply);
      });
  }

  #end(): void {
    clearTimeout(this.#idle);
    this.#wanted.clear();
    void this.#worker?.terminate();
    this.#worker = this.#reply = undefined;
    this.#hear?.(undefined);
  }
}
