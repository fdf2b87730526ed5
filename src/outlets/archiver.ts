import { type ChildProcess, fork } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { extname } from 'node:path';
import type { Logger } from 'pino';
import type { OutletStatus } from '../../domain/api.ts';
import { type Seconds, writtenOffset } from '../../domain/time.ts';
import type { History } from '../../mapstore/history.ts';
import type { Leader } from '../archive/snapshots.ts';
import type { Config } from '../config.ts';
import { inTurn } from '../in-turn.ts';
import type { Commit, Loop } from '../loop/loop.ts';
import type { Outlet } from './outlet.ts';

/** What a leader and the process of a round tell each other. */
export interface Round {
  readonly config: Config;
  readonly leader: Leader;
  readonly batch: number;
  readonly now: Seconds;
}
export type Notice = { readonly reached: number } | { readonly error: string };

const PROCESS = new URL(`../archive/round-process${extname(import.meta.url)}`, import.meta.url);

/** A round comes after this long at most when a term has begun, or the last one has failed. */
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
  readonly #timer: NodeJS.Timeout;
  readonly #release = inTurn(() => this.#moveCursor());
  #child: ChildProcess | undefined;
  #dueAt = 0;
  #events = 0;
  #reached = 0;
  #lag = 0;
  #error: string | undefined;
  #stopped = false;

  constructor(loop: Loop, history: History, config: Config, log: Logger) {
    this.#loop = loop;
    this.#history = history;
    this.#config = config;
    this.#log = log;
    loop.on('commit', this.#note);
    this.#plan(SOON);
    this.#timer = setInterval(() => this.#startIfDue(), 250);
    void this.#release();
  }

  status(): OutletStatus {
    return { name: 'archive', lag: this.#lag, ...(this.#error !== undefined && { error: this.#error }) };
  }

  /** What is left waits in the store for the next leader. */
  async stop(): Promise<void> {
    this.#stopped = true;
    clearInterval(this.#timer);
    this.#loop.off('commit', this.#note);
    this.#child?.kill('SIGKILL');
  }

  readonly #note = ({ batch, draft }: Commit): void => {
    if (batch.journal.length > 0) this.#lag++;
    this.#events += draft.outcomes.length;
  };

  #plan(atMost: Seconds): void {
    this.#dueAt = performance.now() + 1000 * Math.min(atMost, this.#config.archiveEvery);
  }

  #startIfDue(): void {
    const isFull = this.#events >= BACKLOG_EVENTS && this.#error === undefined;
    if (this.#child || (performance.now() < this.#dueAt && !isFull)) return;
    this.#events = 0;
    const child = fork(PROCESS, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    const stuck = setTimeout(() => child.kill('SIGKILL'), STUCK_MILLISECONDS);
    let error: string | undefined;
    this.#child = child;
    child
      .on('spawn', () => lower(child))
      .on('error', ({ message }) => {
        error ??= message;
      });
    child.on('message', (notice: Notice) => {
      stuck.refresh();
      if ('error' in notice) error = notice.error;
      else {
        this.#reached = notice.reached;
        void this.#release();
      }
    });
    child.on('close', (code, signal) => {
      clearTimeout(stuck);
      this.#child = undefined;
      this.#report(error ?? (code === 0 ? undefined : `its process ended with ${signal ?? code}`));
      this.#plan(this.#error === undefined ? Infinity : SOON);
    });
    if (child.connected) child.send(this.#round());
  }

  #round(): Round {
    const { engine, head } = this.#loop;
    const { now } = engine;
    const config = this.#config;
    const { settings } = engine.railway;
    const leader = {
      stream: head.stream,
      epoch: head.epoch,
      site: config.site,
      offset: writtenOffset(engine.iso(now)),
      settings,
    };
    return { config, leader, batch: head.batch, now };
  }

  async #moveCursor(): Promise<void> {
    try {
      if (this.#reached > 0) await this.#history.release(this.#reached);
      this.#lag = await this.#history.held();
    } catch (error) {
      // The next round writes those commits again, which changes nothing.
      this.#log.debug({ reason: (error as Error).message }, "cannot move the archive's cursor");
    }
  }

  /** The log gets one line when trouble begins, and one when it ends. */
  #report(error: string | undefined): void {
    if (this.#stopped) return;
    if (error !== undefined && this.#error === undefined)
      this.#log.warn({ reason: error }, 'the archive is behind');
    if (error === undefined && this.#error !== undefined) this.#log.info('the archive has caught up');
    this.#error = error;
  }
}

function lower({ pid }: ChildProcess): void {
  try {
    setPriority(pid as number, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It has ended already, or the service itself runs lower still.
  }
}
