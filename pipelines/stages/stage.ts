import type { Seconds } from '../../domain/time.ts';
import type { Batch } from './contracts.ts';

export type Push<Item> = (record: Item) => void;

/** What the stages know of the batch that is passing through them. */
export interface Passage {
  readonly batch: Batch<unknown>;
  readonly now: Seconds;
  readonly finite: boolean;
  /** Sets the record aside if the error is about bad input, and else throws a {@link StageError}. */
  fail(stage: string, error: unknown, record: unknown): void;
}

export interface Operator<Item> {
  readonly push: Push<Item>;
  /** After each batch, and with `ended` after the last. */
  flush?(ended: boolean): void;
  save?(): unknown;
  /** Adds saved state to its own. */
  absorb?(saved: unknown): void;
}

/** Stages are fused: each calls the next, with nothing kept between them. */
export interface Stage<In = never, Out = unknown> {
  readonly name: string;
  /** For a stage that keeps state: what that state means. A checkpoint fits only stages of the same shape. */
  readonly shape?: string;
  /** Whether the states of several threads add up to that of one. */
  readonly mergeable?: boolean;
  start(next: Push<Out>, passage: Passage): Operator<In>;
}

export class StageError extends Error {
  override readonly name = 'StageError';

  constructor(stage: string, cause: unknown, origin?: string) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    super(`stage "${stage}" failed${origin ? ` on ${origin}` : ''}: ${reason}`, { cause });
  }
}

export function mapStage<In, Out>(name: string, map: (record: In) => Out): Stage<In, Out> {
  return {
    name,
    start: (next, passage) => ({
      push(record) {
        try {
          next(map(record));
        } catch (error) {
          passage.fail(name, error, record);
        }
      },
    }),
  };
}

export function filterStage<Item>(name: string, keeps: (record: Item) => unknown): Stage<Item, Item> {
  return {
    name,
    start: (next, passage) => ({
      push(record) {
        try {
          if (keeps(record)) next(record);
        } catch (error) {
          passage.fail(name, error, record);
        }
      },
    }),
  };
}

export function flatMapStage<In, Out>(name: string, expand: (record: In) => Iterable<Out>): Stage<In, Out> {
  return {
    name,
    start: (next, passage) => ({
      push(record) {
        try {
          const made = expand(record);
          // A generator that throws half-way must leave nothing of its record behind.
          for (const each of Array.isArray(made) ? made : [...made]) next(each);
        } catch (error) {
          passage.fail(name, error, record);
        }
      },
    }),
  };
}
