import { serialize } from 'node:v8';
import type { Seconds } from '../../domain/time.ts';
import type { Checkpoint, CheckpointFile } from './checkpoint.ts';
import type { Sink, Writer } from './contracts.ts';
import { StageError } from './stage.ts';

/** A transactional sink's output waits for the next checkpoint, which comes sooner when there is this much. */
const MAX_HELD_RECORDS = 10_000;
/** However large the state, saving it takes no more than about this share of the time. */
const CHECKPOINT_SHARE = 0.2;

/** Brings output to a sink, and keeps the checkpoints in step with it. */
export class Delivery {
  readonly #sink: Sink<unknown>;
  readonly #writer: Writer<unknown>;
  readonly #file: CheckpointFile | undefined;
  readonly #everyMilliseconds: number;
  readonly #take: () => Checkpoint;
  #held: unknown[][] = [];
  #heldRecords = 0;
  #unsaved = false;
  #dueAt: number;

  constructor(
    sink: Sink<unknown>,
    writer: Writer<unknown>,
    file: CheckpointFile | undefined,
    every: Seconds,
    take: () => Checkpoint,
  ) {
    this.#sink = sink;
    this.#writer = writer;
    this.#file = file;
    this.#everyMilliseconds = 1000 * every;
    this.#take = take;
    this.#dueAt = performance.now() + this.#everyMilliseconds;
  }

  /** `moved` says that the source has a new position. */
  async deliver(records: unknown[], moved: boolean): Promise<void> {
    if (records.length > 0 && this.#file && this.#sink.transactional) {
      this.#held.push(records);
      this.#heldRecords += records.length;
    } else if (records.length > 0) await this.#write(records);
    this.#unsaved ||= moved || records.length > 0;
    if (this.#file && (this.#heldRecords >= MAX_HELD_RECORDS || performance.now() >= this.#dueAt))
      await this.checkpoint();
  }

  async checkpoint(): Promise<void> {
    if (!this.#file || !this.#unsaved) return;
    const began = performance.now();
    const bytes = serialize(this.#take());
    const cost = performance.now() - began;
    if (this.#sink.transactional) await this.#write(this.#held.splice(0).flat(), bytes);
    else this.#file.set('checkpoint', bytes);
    this.#heldRecords = 0;
    this.#unsaved = false;
    this.#dueAt = began + Math.max(this.#everyMilliseconds, cost / CHECKPOINT_SHARE);
  }

  async #write(records: unknown[], checkpoint?: Uint8Array): Promise<void> {
    try {
      await this.#writer.write(records, checkpoint);
    } catch (error) {
      throw new StageError(this.#sink.name, error);
    }
  }
}
