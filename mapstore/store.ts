import type { ChangeSet } from '../grid/grid.ts';
import type { GridMap } from '../grid/map.ts';
import type { Opening } from './backup.ts';
import type { Shared } from './cluster/shared.ts';
import type { History } from './history.ts';
import type { Fork } from './terms.ts';

export type Channel = 'conflicts' | 'dead-letters';

/** A number for each channel of the outbox. */
export type Cursors = Readonly<Record<Channel, number>>;

/** Where a store stands. */
export interface Head {
  /** Names this history. It is made with the store. */
  readonly stream: string;
  /** Rises each time that a process takes the store over, which fences the one before. */
  readonly epoch: number;
  readonly batch: number;
  /** The last `seq` that was written, and the last that is known to be published. */
  readonly written: Cursors;
  readonly published: Cursors;
}

export interface InputOffset {
  readonly topic: string;
  readonly partition: number;
  /** -1 after a promotion, where only the stamp tells. */
  readonly next: number;
  /** The newest timestamp so far, and how many records were taken from the first with it. A copy of the topic shares both. */
  readonly stamp?: number;
  readonly sinceStamp?: number;
}

export interface OutboxRecord {
  readonly seq: number;
  readonly key: string | null;
  readonly value: string;
}

/** A conflict as reporting tools see it. */
export interface ConflictRow {
  readonly id: string;
  readonly kind: string;
  readonly severity: string;
  readonly serviceDate: string;
  /** In seconds since 1970. */
  readonly dueAt: number;
  readonly station: string;
  readonly trips: readonly string[];
  readonly duties: readonly string[];
  readonly units: readonly string[];
  readonly shortfall?: number;
  readonly causeKind: string;
  readonly causeId?: string;
  readonly message: string;
  /** Why it closed, if it has. */
  readonly reason?: string;
}

/** All that one commit writes. */
export interface Batch {
  /** The head after this batch. The store must be at the same epoch, and at the batch before. */
  readonly head: Head;
  /** Whether it is the first of a leader's term. */
  readonly beginsTerm?: boolean;
  /** In whole seconds, on the clock of {@link Horizon}. */
  readonly storedAt: number;
  readonly changes: ChangeSet;
  /** What the batch did, in order, as plain data. */
  readonly journal: readonly unknown[];
  /** The raw input, as plain data. If it is given, it and the journal are held until they have been archived. */
  readonly originals?: readonly unknown[];
  readonly offsets: readonly InputOffset[];
  readonly outbox: Readonly<Record<Channel, readonly OutboxRecord[]>>;
  readonly commands: readonly { readonly id: string; readonly outcome: string }[];
  /** Of those with one id, the last counts. */
  readonly conflicts?: readonly ConflictRow[];
  /** The ids of the inbox's letters that it has dealt with. */
  readonly letters?: readonly string[];
}

/** The times before which rows may go, and the outbox records that may go at all. */
export interface Horizon {
  readonly history: number;
  readonly deadLetters: number;
  readonly delivered: Cursors;
  /** Whether an archive is still to have the journal that is held for it. */
  readonly archives?: boolean;
}

/** Write-through for a grid. Every method throws a {@link StoreError}, and nothing else, when it fails. */
export interface Store {
  /** Present where several nodes can use the store. */
  readonly shared: Shared | undefined;
  readonly history: History;
  /** Fences whoever wrote before. */
  takeOver(): Promise<Head>;
  /** For a store that has lost commits. It fences the leader, and is fenced if the store has moved on from that head. */
  beginStream(head: Head, opening: Opening, fork?: Fork): Promise<void>;
  /** Waits out any commit under way, so that it settles one whose outcome is unknown. */
  head(): Promise<Head>;
  /** The same without waiting, and without writing. */
  peek(): Promise<Head>;
  entries<Value>(map: GridMap<Value>): AsyncIterable<[key: string, value: Value][]>;
  offsets(): Promise<InputOffset[]>;
  /** All or nothing, and durable once it resolves. */
  commit(batch: Batch): Promise<void>;
  outbox(channel: Channel, afterSeq: number, limit: number): Promise<OutboxRecord[]>;
  command(id: string): Promise<string | undefined>;
  prune(horizon: Horizon): Promise<void>;
  close(): Promise<void>;
}

export class StoreError extends Error {
  override readonly name = 'StoreError';
  /**
   * `unavailable` may pass. So may `in-doubt`, but the commit may have gone through. `data` means that the store
   * will never take these values, and `fenced` that another process has taken it over.
   */
  readonly kind: 'unavailable' | 'in-doubt' | 'data' | 'fenced';

  constructor(kind: StoreError['kind'], message: string, cause?: unknown) {
    super(message, { cause });
    this.kind = kind;
  }
}

export const fenced = (): StoreError => new StoreError('fenced', 'another process has the store');
