import { EventEmitter } from 'node:events';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { CommandOutcome } from '../../domain/api.ts';
import type { Engine } from '../../domain/engine.ts';
import type { Seconds } from '../../domain/time.ts';
import type { GridMap } from '../../grid/map.ts';
import type { Write } from '../../mapstore/cluster/commit-log.ts';
import {
  type Batch,
  type Channel,
  fenced,
  type Head,
  type OutboxRecord,
  type Store,
  StoreError,
} from '../../mapstore/store.ts';
import type { Fork } from '../../mapstore/terms.ts';
import { Commands } from './commands.ts';
import { conflictRow } from './conflict-row.ts';
import { Draft } from './draft.ts';
import type { Input } from './input.ts';
import { Queue, Unavailable } from './queue.ts';

/** A batch ends at this many inputs, or after this long, so that readers and probes get their turn. */
const MAX_INPUTS = 5000;
const MAX_MILLISECONDS = 60;

/** An idle loop commits this often all the same, to find out whether the store is still there, and still ours. */
const HEARTBEAT_MILLISECONDS = 3000;

const MAX_QUEUED_EVENTS = 500_000;
const LONGEST_RETRY_MILLISECONDS = 2000;

export interface Commit {
  readonly draft: Draft;
  readonly batch: Batch;
  readonly inputs: readonly Input[];
  readonly seconds: number;
}

export interface Clock {
  wall(): Seconds;
  /** While input lags, time closes and expires nothing. */
  lagging(): boolean;
  /** Why the grid may be behind the railway, though no commit of its own has failed. */
  doubt?(): string | undefined;
}

/** How commits are noted for later. */
export interface Keeping {
  readonly site: string;
  /** Whether each is held, with its raw input, until the archive has it. */
  readonly archives: boolean;
}

/** What any node's clients are told of a commit, whoever made it. */
export interface Advance {
  readonly changes: readonly OutboxRecord[];
  readonly outcomes: readonly CommandOutcome[];
}

interface LoopEvents {
  /** Of this node's own commits. */
  commit: [Commit];
  advance: [Advance];
  /** The grid has been read afresh, so clients have missed what came between. These are its last changes. */
  reload: [readonly OutboxRecord[]];
  /** The store failed, and the batch will be tried again. */
  setback: [StoreError];
  /** The store turns out to be an older copy that was put back, so whoever leads must begin a new stream. Only the archive can say where. */
  fork: [Fork?];
  /** The loop has stopped leading: it was fenced, or met a fault that it cannot recover from. */
  fatal: [Error];
}

/** Applies what is queued, stores it, and only then lets the grid and the world see it. Until it leads, it adopts. */
export class Loop extends EventEmitter<LoopEvents> {
  readonly engine: Engine;
  readonly commands: Commands;
  readonly durable: ReadonlySet<GridMap<unknown>>;
  /** A new one each time that it leads. */
  queue = new Queue();
  /** Why the store cannot commit, while it cannot. */
  failure: string | undefined;
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #keeping: Keeping;
  #published: Record<Channel, number>;
  #head: Head;
  #limit = MAX_INPUTS;
  #committedAt = 0;
  #reviewed = false;
  #stopped = true;
  #running: Promise<void> | undefined;

  constructor(
    engine: Engine,
    store: Store,
    head: Head,
    clock: Clock,
    keeping: Keeping = { site: 'main', archives: false },
  ) {
    super();
    this.engine = engine;
    this.#store = store;
    this.#head = head;
    this.#clock = clock;
    this.#keeping = keeping;
    this.#published = { ...head.published };
    this.commands = new Commands(engine.grid);
    this.durable = new Set([
      ...engine.durable,
      this.commands.pending,
      this.commands.owed,
    ] as GridMap<unknown>[]);
  }

  get head(): Head {
    return { ...this.#head, published: { ...this.#published } };
  }

  get isLeading(): boolean {
    return this.#reviewed && !this.#stopped;
  }

  /** Why events since the last commit may be missing, while they may. */
  get stale(): string | undefined {
    return this.failure ?? this.#clock.doubt?.();
  }

  /** The engine's clock moves only when it has to, so in between the wall clock stands in for it. */
  get now(): Seconds {
    const follows = this.engine.railway.settings.clock === 'wall' && !this.stale && !this.#clock.lagging();
    return follows ? Math.max(this.engine.now, this.#clock.wall()) : this.engine.now;
  }

  /** The clock of the store's history, in whole seconds: a replay ages by its events. */
  get storeTime(): Seconds {
    const { now, railway } = this.engine;
    return Math.floor(railway.settings.clock === 'events' && now > 0 ? now : this.#clock.wall());
  }

  /** Takes over what was stored, by another node or before a restart. */
  adopt(head: Head, writes: Iterable<Write>): void {
    this.engine.adopt(() => {
      for (const [map, key, value] of writes) map.set(key, value);
    });
    this.#head = head;
    this.#published = { ...head.published };
  }

  /** Begins to commit, in an epoch that is ours. All up to that head must have been adopted. */
  async lead(head: Head): Promise<void> {
    this.#head = head;
    this.#published = { ...head.published };
    this.queue = new Queue();
    this.#reviewed = this.#stopped = false;
    await this.#commitOnce();
    if (!this.#reviewed) throw new StoreError('unavailable', `cannot write to the store: ${this.failure}`);
  }

  /**
   * Queues input from a feed, which keeps its place while the store is down. It draws on `inputs` only as there is
   * room, and resolves when there is room for more.
   */
  async feed(inputs: Iterable<Input>): Promise<void> {
    const { queue } = this;
    for (const input of inputs) {
      if (queue !== this.queue) return;
      queue.push(input);
      if (!queue.isFull) continue;
      this.wake();
      await queue.room();
    }
    this.wake();
  }

  /** Resolves once the input is stored. If it throws {@link Unavailable}, and only then, nothing of it applies. */
  async submit(input: Input): Promise<void> {
    if (!this.isLeading) throw new Unavailable('the service is starting or stopping');
    if (this.failure) throw new Unavailable(`the store is not available: ${this.failure}`);
    if (this.queue.events > MAX_QUEUED_EVENTS) throw new Unavailable('too many events are queued');
    await new Promise<void>((resolve, reject) => {
      this.queue.push(input, { resolve, reject });
      this.wake();
    });
  }

  /** The next commit stores this. */
  notePublished(channel: Channel, seq: number): void {
    this.#published[channel] = seq;
  }

  /** Commits whatever is queued, or is due by the clock. */
  wake(): void {
    if (this.#running || !this.isLeading || !this.#hasWork()) return;
    this.#running = this.#run().catch((error) => {
      this.#stopped = true;
      this.#running = undefined;
      this.failure = error.message;
      this.queue.turnAway(0, error.message);
      this.emit('fatal', error);
    });
  }

  /** Stores what is queued, if the store takes it. Feeds must have stopped. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#running;
  }

  /** After `stop`, stores what has been published since the last commit. */
  async storeCursors(): Promise<void> {
    const noted = JSON.stringify(this.#published) === JSON.stringify(this.#head.published);
    if (this.#reviewed && !this.failure && !noted) await this.#commitOnce();
  }

  /** After `stop`, lets go of what could not be stored, so that it can follow. */
  standDown(): void {
    const { queue } = this;
    this.queue = new Queue();
    queue.clear('this node no longer leads');
    this.failure = undefined;
  }

  #hasWork(): boolean {
    const idle = performance.now() - this.#committedAt > HEARTBEAT_MILLISECONDS && !this.#stopped;
    return idle || this.queue.length > 0 || this.failure !== undefined || this.#isDue();
  }

  #isDue(): boolean {
    return !this.#clock.lagging() && this.engine.isDue(this.now, this.#clock.wall());
  }

  async #run(): Promise<void> {
    for (let pause = 50; this.#hasWork() && !(this.#stopped && this.failure);) {
      // Yielding first lets everything that has arrived in this turn of the event loop join the batch.
      await (this.failure ? setTimeout(pause) : setImmediate());
      await this.#commitOnce();
      pause = this.failure ? Math.min(2 * pause, LONGEST_RETRY_MILLISECONDS) : 50;
    }
    this.#running = undefined;
  }

  async #commitOnce(): Promise<void> {
    const started = performance.now();
    const { site, archives } = this.#keeping;
    const draft = new Draft(this.engine, this.commands, this.#head, this.#clock.wall(), archives);
    let journal: Batch['journal'] = [];
    const proposal = this.engine.grid.propose(
      () => ({ inputs: this.#fill(draft, started), storedAt: this.storeTime }),
      (changes) => {
        journal = draft.journal(site, changes);
      },
    );
    const { inputs, storedAt } = proposal.result;
    const batch: Batch = {
      head: { ...this.head, batch: this.#head.batch + 1, written: draft.written },
      beginsTerm: !this.#reviewed,
      storedAt,
      changes: proposal.changes.filter(({ map }) => this.durable.has(map)),
      journal,
      originals: draft.originals,
      offsets: draft.offsets,
      outbox: draft.outbox(),
      commands: Array.from(draft.commands, ([id, outcome]) => ({ id, outcome: JSON.stringify(outcome) })),
      conflicts: draft.changes.map(conflictRow),
      letters: inputs.flatMap(({ letter }) => letter ?? []),
    };
    if (!(await this.#write(batch, inputs))) return;

    this.engine.grid.commit(proposal);
    this.#head = batch.head;
    this.#committedAt = performance.now();
    this.#reviewed = true;
    this.#limit = Math.min(2 * this.#limit, MAX_INPUTS);
    this.failure = undefined;
    this.queue.shift(inputs.length);
    this.emit('advance', { changes: batch.outbox.conflicts, outcomes: [...draft.commands.values()] });
    this.emit('commit', { draft, batch, inputs, seconds: (performance.now() - started) / 1000 });
  }

  /** Gives the inputs that it took. */
  #fill(draft: Draft, started: number): Input[] {
    if (!this.#reviewed) {
      draft.review();
      return [];
    }
    this.commands.settle(draft.wall);
    const now = this.now;
    if (now > this.engine.now) draft.tick(now);
    const inputs = this.queue.peek(this.#limit);
    let taken = 0;
    while (taken < inputs.length && (taken === 0 || performance.now() - started < MAX_MILLISECONDS)) {
      taken = draft.take(inputs, taken);
    }
    if (this.#isDue()) draft.sweep();
    return inputs.slice(0, taken);
  }

  /** Whether the batch is stored. */
  async #write(batch: Batch, inputs: readonly Input[]): Promise<boolean> {
    try {
      await this.#store.commit(batch);
      return true;
    } catch (error) {
      if (!(error instanceof StoreError) || error.kind === 'fenced') throw error;
      if (error.kind === 'data' && inputs.length > 1) this.#limit = inputs.length >> 1;
      else if (error.kind === 'data' && inputs.length === 1 && inputs[0].refusal === undefined) {
        this.queue.refuseFirst(`the store refused it: ${error.message}`);
      } else return this.#recover(batch, inputs.length, error);
      return false;
    }
  }

  /** Finds out whether a commit that failed went through after all. Until then its senders keep waiting. */
  async #recover(batch: Batch, inDoubt: number, error: StoreError): Promise<boolean> {
    const reason = `the store is not available: ${error.message}`;
    this.failure = error.message;
    this.emit('setback', error);
    this.queue.turnAway(inDoubt, reason);
    while (error.kind === 'in-doubt') {
      if (this.#stopped) {
        this.queue.abandon(inDoubt, reason);
        return false;
      }
      const head = await this.#store.head().catch(() => undefined);
      if (head && head.epoch !== batch.head.epoch) {
        this.queue.abandon(inDoubt, reason);
        throw fenced();
      }
      if (head?.batch === batch.head.batch) return true;
      if (head) break;
      await setTimeout(LONGEST_RETRY_MILLISECONDS / 4);
    }
    this.queue.turnAway(0, reason);
    return false;
  }
}
