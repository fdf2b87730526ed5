import type { Seconds } from '../../domain/time.ts';
import type { KafkaSettings, Log } from '../kafka/settings.ts';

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
  readonly behind?: readonly string[];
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
  /** For finite input that threads can share. */
  divide?(reading: Reading): Promise<Division>;
  readPart?(part: unknown, reading: Reading): AsyncIterable<Batch<Item>>;
}

/** What is left to read, in parts that can be posted to a thread, and the position after all of them. */
export interface Division {
  readonly parts: readonly unknown[];
  readonly position: unknown;
}

export interface Writing extends Servers {
  /** The file for this pipeline's checkpoints. Undefined if it makes none. */
  readonly checkpoint: string | undefined;
  /** That file's name without its extension, by which a server knows the pipeline. */
  readonly name: string | undefined;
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
