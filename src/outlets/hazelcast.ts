import { setTimeout as sleep } from 'node:timers/promises';
import { ClientNotActiveError } from 'hazelcast-client';
import type { Logger } from 'pino';
import type { OutletStatus } from '../../domain/api.ts';
import { pause } from '../../pipelines/pause.ts';
import type { Config } from '../config.ts';
import type { Loop } from '../loop/loop.ts';
import { connect } from './hazelcast-connection.ts';
import { Session, type Source } from './hazelcast-session.ts';
import { type MirrorView, mirrorViews } from './hazelcast-views.ts';
import type { Outlet } from './outlet.ts';

/** Commits gather for this long, so that a key that changes often is written once. */
const PAUSE_MILLISECONDS = 100;
const AUDIT_MILLISECONDS = 1000;
const RETRY_MILLISECONDS = 1000;
const SILENCE_MILLISECONDS = 30_000;
const LAST_WRITE_MILLISECONDS = 300;

/** Copies committed units, trips, duties and conflicts to a Hazelcast cluster. During an outage it keeps nothing. */
export class HazelcastMirror implements Outlet {
  readonly #loop: Loop;
  readonly #config: Config;
  readonly #log: Logger;
  readonly #views: readonly MirrorView[];
  readonly #stopping = new AbortController();
  readonly #unsubscribe: () => void;
  readonly #running: Promise<void>;
  #attempt = new AbortController();
  #session: Session | undefined;
  #error: string | undefined;
  #committedAt = Date.now();

  constructor(loop: Loop, config: Config, log: Logger) {
    this.#loop = loop;
    this.#config = config;
    this.#log = log;
    this.#views = mirrorViews(loop.engine);
    this.#unsubscribe = loop.engine.grid.onCommit((changes) => {
      this.#committedAt = Date.now();
      this.#session?.note(changes);
    });
    this.#running = this.#run();
  }

  status(): OutletStatus {
    const lag = this.#session?.lag ?? this.#views.reduce((sum, { source }) => sum + source.size, 0);
    return { name: 'hazelcast', lag, ...(this.#error !== undefined && { error: this.#error }) };
  }

  async stop(): Promise<void> {
    this.#unsubscribe();
    this.#stopping.abort();
    if (this.#session)
      await Promise.race([this.#running, sleep(LAST_WRITE_MILLISECONDS, undefined, { ref: false })]);
    this.#attempt.abort();
  }

  get #isStopping(): boolean {
    return this.#stopping.signal.aborted;
  }

  async #run(): Promise<void> {
    while (!this.#isStopping) {
      const attempt = new AbortController();
      this.#attempt = attempt;
      const silence = setTimeout(
        () => attempt.abort(new Error('the cluster does not answer')),
        SILENCE_MILLISECONDS,
      ).unref();
      try {
        const client = await connect(this.#config, this.#log, attempt.signal);
        this.#session = await Session.open(client, this.#config.topicPrefix, {
          views: this.#views,
          position: () => this.#position(),
          onProgress: () => silence.refresh(),
        });
        await this.#mirror(this.#session);
      } catch (error) {
        const cause = attempt.signal.reason ?? error;
        this.#report(cause instanceof ClientNotActiveError ? 'the connection was lost' : cause.message);
      }
      this.#session = undefined;
      clearTimeout(silence);
      attempt.abort();
      await pause(RETRY_MILLISECONDS, this.#stopping.signal);
    }
  }

  async #mirror(session: Session): Promise<void> {
    while (!this.#isStopping) {
      if ((await session.rebuild()) && (await this.#keepUp(session))) return;
      this.#report('its maps were emptied or written by another, and are being rebuilt');
      await pause(RETRY_MILLISECONDS, this.#stopping.signal);
    }
  }

  /** Gives true when it has stopped, and false when the maps need a rebuild. */
  async #keepUp(session: Session): Promise<boolean> {
    for (let auditAt = 0; !this.#isStopping;) {
      if (performance.now() >= auditAt) {
        if (!(await session.audit())) return false;
        auditAt = performance.now() + AUDIT_MILLISECONDS;
        this.#report(undefined);
      }
      await pause(PAUSE_MILLISECONDS, this.#stopping.signal);
      if (!(await session.follow())) return false;
    }
    return session.lag === 0 || session.follow();
  }

  #position(): ReturnType<Source['position']> {
    const { stream, epoch, batch } = this.#loop.head;
    return { stream, epoch, batch, committedAt: new Date(this.#committedAt).toISOString() };
  }

  /** The log gets one line when trouble begins, and one when it ends. */
  #report(error: string | undefined): void {
    if (this.#isStopping) return;
    if (error !== undefined && this.#error === undefined)
      this.#log.warn({ reason: error }, 'the Hazelcast mirror is behind');
    if (error === undefined && this.#error !== undefined)
      this.#log.info('the Hazelcast mirror has caught up');
    this.#error = error;
  }
}
