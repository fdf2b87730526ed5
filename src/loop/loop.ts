import { EventEmitter } from 'node:events';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Engine } from '../../domain/engine.ts';
import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import type { GridMap } from '../../grid/map.ts';
import { type Batch, type Channel, fenced, type Head, type Store, StoreError } from '../../mapstore/store.ts';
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
}

interface LoopEvents {
  commit: [Commit];
  /** The store failed, and the batch will be tried again. */
  setback: [StoreError];
  /** The loop has stopped for good. */
  fatal: [Error];
}

/** Applies what is queued, stores it, and only then lets the grid and the world see it. */
export class Loop extends EventEmitter<LoopEvents> {
  readonly engine: Engine;
  readonly queue = new Queue();
  readonly commands: Commands;
  /** Why the store cannot commit, while it cannot. */
  failure: string | undefined;
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #durable: ReadonlySet<GridMap<unknown>>;
  readonly #published: Record<Channel, number>;
  #head: Head;
  #limit = MAX_INPUTS;
  #committedAt = 0;
  #built = false;
  #stopped = false;
  #running: Promise<void> | undefined;

  constructor(engine: Engine, store: Store, head: Head, clock: Clock) {
    super();
    this.engine = engine;
    this.#store = store;
    this.#head = head;
    this.#clock = clock;
    this.#published = { ...head.published };
    this.commands = new Commands(engine.grid);
    this.#durable = new Set([
      ...engine.durable,
      this.commands.pending,
      this.commands.owed,
    ] as GridMap<unknown>[]);
  }

  get head(): Head {
    return { ...this.#head, published: { ...this.#published } };
  }

  /** The engine's clock moves only when it has to, so in between the wall clock stands in for it. */
  get now(): Seconds {
    const follows = this.engine.railway.settings.clock === 'wall' && !this.failure && !this.#clock.lagging();
    return follows ? Math.max(this.engine.now, this.#clock.wall()) : this.engine.now;
  }

  /** The clock of the store's history, in whole seconds: a replay ages by its events. */
  get storeTime(): Seconds {
    const { now, railway } = this.engine;
    return Math.floor(railway.settings.clock === 'events' && now > 0 ? now : this.#clock.wall());
  }

  /** Fills the grid from the store, and derives the rest. */
  async resume(): Promise<void> {
    for (const map of this.#durable) {
      for await (const entries of this.#store.entries(map)) {
        this.engine.grid.transact(() => {
          for (const [key, value] of entries) map.set(key, value);
        });
      }
    }
    if (this.engine.railway.settings.clock === 'wall' && this.engine.isReplayOfThePast(this.#clock.wall())) {
      throw new Refusal(
        'the store holds a replay of past days, which the wall clock would drop: add --clock events, or use another store',
      );
    }
    await this.#commitOnce();
    if (!this.#built) throw new StoreError('unavailable', `cannot write to the store: ${this.failure}`);
  }

  /**
   * Queues input from a feed, which keeps its place while the store is down. It draws on `inputs` only as there is
   * room, and resolves when there is room for more.
   */
  async feed(inputs: Iterable<Input>): Promise<void> {
    for (const input of inputs) {
      this.queue.push(input);
      if (!this.queue.isFull) continue;
      this.wake();
      await this.queue.room();
    }
    this.wake();
  }

  /** Resolves once the input is stored. If it throws {@link Unavailable}, nothing of the input applies. */
  async submit(input: Input): Promise<void> {
    if (this.#stopped) throw new Unavailable('the service is stopping');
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
    if (this.#running || !this.#built || this.#stopped || !this.#hasWork()) return;
    this.#running = this.#run().catch((error) => {
      this.#stopped = true;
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
    if (!this.failure && !noted) await this.#commitOnce();
  }

  #hasWork(): boolean {
    const idle = performance.now() - this.#committedAt > HEARTBEAT_MILLISECONDS && !this.#stopped;
    return idle || this.queue.length > 0 || this.failure !== undefined || this.#isDue();
  }

  #isDue(): boolean {
    return !this.#clock.lagging() && this.engine.isDue(this.now, this.#clock.wall());
  }

  async #run(): Promise<void> {
    for (let pause = 50; this.#hasWork() && !(this.#stopped && this.failure); ) {
      // Yielding first lets everything that has arrived in this turn of the event loop join the batch.
      await (this.failure ? setTimeout(pause) : setImmediate());
      await this.#commitOnce();
      pause = this.failure ? Math.min(2 * pause, LONGEST_RETRY_MILLISECONDS) : 50;
    }
    this.#running = undefined;
  }

  async #commitOnce(): Promise<void> {
    const started = performance.now();
    const draft = new Draft(this.engine, this.commands, this.#head, this.#clock.wall());
    const proposal = this.engine.grid.propose(() => ({
      inputs: this.#fill(draft, started),
      storedAt: this.storeTime,
    }));
    const { inputs, storedAt } = proposal.result;
    const batch: Batch = {
      head: { ...this.head, batch: this.#head.batch + 1, written: draft.written },
      storedAt,
      changes: proposal.changes.filter(({ map }) => this.#durable.has(map)),
      journal: draft.journal,
      offsets: draft.offsets,
      outbox: draft.outbox(),
      commands: Array.from(draft.commands, ([id, outcome]) => ({ id, outcome: JSON.stringify(outcome) })),
      conflicts: draft.changes.map(conflictRow),
    };
    if (!(await this.#write(batch, inputs))) return;

    this.engine.grid.commit(proposal);
    this.#head = batch.head;
    this.#committedAt = performance.now();
    this.#built = true;
    this.#limit = Math.min(2 * this.#limit, MAX_INPUTS);
    this.failure = undefined;
    this.queue.shift(inputs.length);
    this.emit('commit', { draft, batch, inputs, seconds: (performance.now() - started) / 1000 });
  }

  /** Gives the inputs that it took. */
  #fill(draft: Draft, started: number): Input[] {
    if (!this.#built) {
      draft.rebuild();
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
      if (this.#stopped) return false;
      const head = await this.#store.head().catch(() => undefined);
      if (head && head.epoch !== batch.head.epoch) throw fenced();
      if (head?.batch === batch.head.batch) return true;
      if (head) break;
      await setTimeout(LONGEST_RETRY_MILLISECONDS / 4);
    }
    this.queue.turnAway(0, reason);
    return false;
  }
}
