import { pause } from '../pause.ts';
import type { Cluster } from './cluster.ts';
import type { Log } from './settings.ts';

export interface Connectivity {
  connected: boolean;
  error?: string;
}

const FIRST_PAUSE_MS = 25;
const LONGEST_PAUSE_MS = 2000;
/** Work that lasted this long was sound, and its failure is a new one. */
const SOUND_AFTER_MS = 5000;
/** Fewer failures in a row are routine, as when a leader moves. */
const FAILURES_TO_WARN = 3;
const WARN_EVERY_MS = 60_000;

/** Keeps work going for ever. Whenever it ends or fails, it starts again on new connections. */
export class Session {
  readonly #name: string;
  readonly #log: Log;
  readonly #life = new AbortController();
  #cluster: Cluster | undefined;
  #state: Connectivity = { connected: false };
  #upSince = Infinity;
  #warnedAt = -Infinity;
  #recoveryIsNews = false;

  constructor(name: string, log: Log) {
    this.#name = name;
    this.#log = log;
  }

  get state(): Connectivity {
    return this.#state;
  }

  /** Never rejects. */
  async run(newCluster: () => Cluster, work: (cluster: Cluster) => Promise<void>): Promise<void> {
    const { signal } = this.#life;
    if (this.#cluster) return;
    for (let failures = 0; !signal.aborted;) {
      this.#upSince = Infinity;
      this.#cluster = newCluster();
      try {
        await work(this.#cluster);
      } catch (error) {
        failures = performance.now() - this.#upSince > SOUND_AFTER_MS ? 1 : failures + 1;
        if (!signal.aborted) this.#down(error instanceof Error ? error.message : String(error), failures);
      }
      this.#cluster.close();
      await pause(Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS), signal);
    }
  }

  /** The work says that it is under way. */
  up(): void {
    this.#life.signal.throwIfAborted();
    if (this.#recoveryIsNews) this.#log.info({}, `the ${this.#name} is connected again`);
    this.#recoveryIsNews = false;
    this.#upSince = performance.now();
    this.#state = { connected: true };
  }

  /** Gives `lastWork` some time, then cuts every connection. */
  async stop(lastWork: Promise<unknown> | undefined, graceMs: number): Promise<void> {
    await Promise.race([lastWork, pause(graceMs, this.#life.signal)]);
    this.#life.abort();
    this.#cluster?.close();
    this.#state = { connected: false };
  }

  #down(error: string, failures: number): void {
    this.#state = { connected: false, error };
    const loud = failures >= FAILURES_TO_WARN && performance.now() - this.#warnedAt > WARN_EVERY_MS;
    this.#log[loud ? 'warn' : 'debug']({ error }, `the ${this.#name} failed, and keeps trying`);
    if (!loud) return;
    this.#warnedAt = performance.now();
    this.#recoveryIsNews = true;
  }
}
