import { fork } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { extname } from 'node:path';
import type { Logger } from 'pino';
import type { OutletStatus } from '../../domain/api.ts';
import { type Seconds, writtenOffset } from '../../domain/time.ts';
import type { History } from '../../mapstore/history.ts';
import type { Notice, Round } from '../archive/round.ts';
import type { Config } from '../config.ts';
import { inTurn } from '../in-turn.ts';
import type { Commit, Loop } from '../loop/loop.ts';
import { lower } from '../priority.ts';
import type { Outlet } from './outlet.ts';

type Failure = Extract<Notice, { error: string }>;

const PROCESS = new URL(`../archive/round-process${extname(import.meta.url)}`, import.meta.url);

/** A round comes after this long at most when a term has begun, or the archive is behind. */
const SOON: Seconds = 15;

/** And at once after this many events. */
const BACKLOG_EVENTS = 200_000;

/** A round that makes no progress for this long is ended. */
const STUCK_MILLISECONDS = 15 * 60_000;

/**
 * Moves commits from the store to the archive, in rounds. Each is a short-lived process of low priority, so that
 * neither its memory nor its failure touches detection.
 */
export class Archiver implements Outlet {
  readonly #loop: Loop;
  readonly #history: History;
  readonly #config: Config;
  readonly #log: Logger;
  readonly #stream: string;
  readonly #timer: NodeJS.Timeout;
  readonly #stopping = new AbortController();
  readonly #release = inTurn(() => this.#moveCursor());
  #running: Promise<void> | undefined;
  #dueAt = 0;
  #committedAt: Seconds = Date.now() / 1000;
  #events = 0;
  #reached = 0;
  #lag = 0;
  #failure: Failure | undefined;

  constructor(loop: Loop, history: History, config: Config, log: Logger) {
    this.#loop = loop;
    this.#history = history;
    this.#config = config;
    this.#log = log;
    this.#stream = loop.head.stream;
    loop.on('commit', this.#note);
    this.#timer = setInterval(() => this.#startIfDue(), 100);
    this.#run(
      () => this.#count(),
      () => SOON,
    );
  }

  status(): OutletStatus {
    return { name: 'archive', lag: this.#lag, ...(this.#failure && { error: this.#failure.error }) };
  }

  /** What is left waits in the store for the next leader. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#loop.off('commit', this.#note);
    this.#stopping.abort();
    await this.#running;
  }

  readonly #note = ({ batch, draft }: Commit): void => {
    if (batch.journal.length > 0) this.#lag++;
    this.#events += draft.outcomes.length;
    this.#committedAt = draft.wall;
  };

  get #isBehind(): boolean {
    return this.#failure !== undefined && !this.#failure.chore;
  }

  #startIfDue(): void {
    const isFull = this.#events >= BACKLOG_EVENTS && !this.#isBehind;
    if (this.#running || (performance.now() < this.#dueAt && !isFull)) return;
    this.#events = 0;
    this.#run(
      () => this.#round(),
      () => (this.#isBehind ? SOON : Infinity),
    );
  }

  #run(work: () => Promise<void>, pause: () => Seconds): void {
    this.#running = work().then(() => {
      this.#running = undefined;
      this.#dueAt = performance.now() + 1000 * Math.min(pause(), this.#config.archiveEvery);
    });
  }

  async #round(): Promise<void> {
    const failure = await this.#inProcess().catch(({ message }: Error) => ({ error: message }));
    if (this.#stopping.signal.aborted) return;
    await this.#release();
    // Counting a long backlog would hold up the loop.
    if (!failure || 'chore' in failure) await this.#count();
    // The log gets one line when trouble begins, and one when it ends.
    if (failure && !this.#failure) this.#log.warn({ reason: failure.error }, 'the archive fails');
    if (!failure && this.#failure) this.#log.info('the archive works again');
    this.#failure = failure;
  }

  /** Gives the round's first failure. */
  async #inProcess(): Promise<Failure | undefined> {
    const child = fork(PROCESS, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    const kill = (): boolean => child.kill('SIGKILL');
    using stuck = setTimeout(kill, STUCK_MILLISECONDS);
    using _ = addAbortListener(this.#stopping.signal, kill);
    let failure: Failure | undefined;
    child.on('message', (notice: Notice) => {
      stuck.refresh();
      if ('error' in notice) failure ??= notice;
      else if ('fork' in notice) this.#loop.emit('fork', notice.fork);
      else {
        this.#reached = notice.reached;
        void this.#release();
      }
    });
    child.on('spawn', () => {
      lower(child.pid, { isAwaited: false });
      // If it cannot be told, it has ended, and `close` says how.
      child.send(this.#orders(), () => {});
    });
    const [code, signal] = await once(child, 'close');
    return failure ?? (code === 0 ? undefined : { error: `its process ended with ${signal ?? code}` });
  }

  #orders(): Round {
    const { engine, head } = this.#loop;
    const { settings } = engine.railway;
    const config = this.#config;
    const now = settings.clock === 'wall' ? this.#committedAt : engine.now;
    const offset = writtenOffset(engine.iso(now));
    const leader = { stream: head.stream, epoch: head.epoch, site: config.site, offset, settings };
    return { config, leader, batch: head.batch, now };
  }

  /** If it fails, the next round writes those commits again, which changes nothing. */
  async #moveCursor(): Promise<void> {
    if (this.#reached === 0) return;
    const released = await this.#history.release(this.#reached, this.#stream).catch(this.#miss);
    this.#lag = Math.max(0, this.#lag - (released ?? 0));
  }

  async #count(): Promise<void> {
    this.#lag = (await this.#history.held().catch(this.#miss)) ?? this.#lag;
  }

  readonly #miss = ({ message }: Error): undefined =>
    void this.#log.debug({ reason: message }, "cannot reach the archive's cursor");
}
