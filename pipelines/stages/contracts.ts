import type { Seconds } from '../../domain/time.ts';
import type { KafkaSettings, Log } from '../kafka/settings.ts';
import type { CheckpointFile } from './checkpoint.ts';

/** Records travel together: a promise for each would cost far more than the work on it. */
export interface Batch<Item> {
  readonly records: readonly Item[];
  /** Where to go on after these records. It is saved, if at all, before the source is resumed. */
  readonly position?: unknown;
  /** The source's clock, if that is not the wall clock. It is the records' ingestion time. */
  readonly time?: Seconds;
  /** For a source that reads several sequences side by side, such as partitions: the one that these are from. */
  readonly lane?: string;
  /** The lanes that have a backlog. No window closes that one of them has yet to get past. */
  behind?(): readonly string[];
  /** Names a record for whoever has to mend it, as in `reports.txt:12`. */
  origin?(index: number): string;
  /** Takes a failure that would have ended a run without aggregates, for a source that will offer the records again. */
  retry?(error: Error): void;
}

/** Input that was set aside. */
export interface Fault {
  readonly stage: string;
  readonly reason: string;
  readonly origin?: string;
  readonly record?: unknown;
}

/** The servers that sources and sinks use. `omloop pipeline run` takes them from the service's options. */
export interface Servers {
  readonly kafka?: Pick<KafkaSettings, 'brokers'> & Partial<KafkaSettings>;
  /** As for `--store`. */
  readonly store?: string;
  readonly network?: string;
}

export interface Reading extends Servers {
  /** That of the last batch before the checkpoint, if there is one. */
  readonly position: unknown;
  /** Only these, where threads share the source. */
  readonly parts?: Iterable<string>;
  readonly signal: AbortSignal;
  readonly log: Log;
  setAside(fault: Omit<Fault, 'stage'>): void;
}

export interface Source<Item> {
  readonly name: string;
  /** On finite input no record is late, and aggregates come out once, at the end. */
  readonly finite?: boolean;
  /**
   * It is resumed only when the sink has taken the batch before. It ends when the signal aborts. While there is no
   * input it gives an empty batch about once a second, so that windows close and checkpoints are made.
   */
  read(reading: Reading): AsyncIterable<Batch<Item>>;
  /**
   * For finite input that threads can share: the names of its parts. Its position must then be a `Map` from those
   * names to how far each has been read.
   */
  parts?(reading: Reading): Promise<string[]>;
}

export interface Writing extends Servers {
  /** Undefined if the run makes no checkpoints. */
  readonly file: CheckpointFile | undefined;
  readonly log: Log;
  setAside(fault: Omit<Fault, 'stage'>): void;
}

export interface Sink<Item> {
  readonly name: string;
  /** It keeps checkpoints itself, each in one transaction with the output since the one before. */
  readonly transactional?: boolean;
  open(writing: Writing): Writer<Item> | Promise<Writer<Item>>;
}

export interface Writer<Item> {
  /** The checkpoint that a transactional sink holds. */
  readonly checkpoint?: Uint8Array;
  /** Only a transactional sink is given checkpoints. */
  write(records: Item[], checkpoint?: Uint8Array): unknown;
  /** For output that lives in memory, and so has to be part of the checkpoint. */
  save?(): unknown;
  restore?(saved: unknown): void;
  close?(): unknown;
}

export interface RunOptions extends Servers {
  /** Stops the run after a last checkpoint. Windows that are open stay open. */
  readonly signal?: AbortSignal;
  /** A file. With it a run goes on where the last one stopped; without it, it starts afresh. */
  readonly checkpoint?: string;
  /** 1 by default. */
  readonly checkpointSeconds?: Seconds;
  /** By default, lines on standard error. */
  readonly log?: Log;
  /** By default, a warning in the log. */
  onFault?(fault: Fault): void;
}

/** The numbers of records in one run. */
export interface Summary {
  read: number;
  written: number;
  /** Late records too. */
  setAside: number;
}
