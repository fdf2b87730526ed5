import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { Logger } from 'pino';
import type { Config } from '../config.ts';
import { YOUNG_GENERATION } from '../heap.ts';

/** What a node and the process of one of its networks tell each other. */
export type Order = { readonly config: Config } | { readonly isPreferred: boolean };
export type Notice = { readonly url: string; readonly ready: boolean } | { readonly refusal: string };

const LONGEST_PAUSE_MILLISECONDS = 30_000;

/** A process that is silent this long gets no requests that another node can answer, and is not waited for at a stop. */
const SILENT_MILLISECONDS = 5000;

/** By now it has given up its lease, too. */
const HUNG_MILLISECONDS = 90_000;

/** A node's copy of one network: a process of its own, so that it has a core, a heap and a crash to itself. */
export class Copy {
  /** On loopback, while it listens. */
  url: string | undefined;
  /** Why it last ended by itself. */
  failure: string | undefined;
  readonly #config: Config;
  readonly #log: Logger;
  #child: ChildProcess | undefined;
  #saysReady = false;
  #heardAt = Infinity;
  #isEnding = false;
  #failures = 0;
  #retryAt = 0;

  constructor(config: Config, log: Logger) {
    this.#config = config;
    this.#log = log.child({ network: config.network });
  }

  get ready(): boolean {
    return this.#saysReady && this.#silence < SILENT_MILLISECONDS;
  }

  get #silence(): number {
    return performance.now() - this.#heardAt;
  }

  get isRunning(): boolean {
    return this.#child !== undefined;
  }

  get isStarting(): boolean {
    return this.isRunning && !this.url && !this.#isEnding;
  }

  /** Does nothing while it runs, or so soon after it has failed. */
  start(): void {
    if (this.#child || performance.now() < this.#retryAt) return;
    const child = fork(new URL('./copy-process.js', import.meta.url), [this.#config.network], {
      execArgv: [YOUNG_GENERATION, ...process.execArgv],
    });
    let refusal: string | undefined;
    this.#child = child;
    this.#isEnding = false;
    child.on('error', () => {}).send({ config: this.#config } satisfies Order);
    child.on('message', (notice: Notice) => {
      if ('refusal' in notice) refusal = notice.refusal;
      else this.#hear(notice);
    });
    const watch = setInterval(() => {
      if (this.#silence < (this.#isEnding ? SILENT_MILLISECONDS : HUNG_MILLISECONDS)) return;
      refusal = 'its process hung';
      child.kill('SIGKILL');
    }, 500);
    child.on('close', (code, signal) => {
      clearInterval(watch);
      this.#heardAt = Infinity;
      this.#failures = this.#saysReady ? 1 : this.#failures + 1;
      this.#child = this.url = undefined;
      this.#saysReady = false;
      if (this.#isEnding) return;
      this.failure = refusal ?? `its process ended with ${signal ?? code}`;
      this.#retryAt = performance.now() + Math.min(250 * 2 ** this.#failures, LONGEST_PAUSE_MILLISECONDS);
      this.#log.error({ reason: this.failure }, 'a network stopped, and will be started again');
    });
  }

  prefer(isPreferred: boolean): void {
    if (this.url) this.#child?.send({ isPreferred } satisfies Order);
  }

  async stop(): Promise<void> {
    if (!this.#child) return;
    const closed = once(this.#child, 'close');
    if (!this.#isEnding) this.#child.kill();
    this.#isEnding = true;
    this.url = undefined;
    this.#saysReady = false;
    await closed;
  }

  #hear({ url, ready }: { url: string; ready: boolean }): void {
    this.#heardAt = performance.now();
    if (this.#isEnding) return;
    this.url = url;
    this.#saysReady = ready;
    this.failure = undefined;
  }
}
