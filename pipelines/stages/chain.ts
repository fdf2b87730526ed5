import type { Seconds } from '../../domain/time.ts';
import type { Batch, Fault } from './contracts.ts';
import { type Operator, type Passage, type Push, type Stage, StageError } from './stage.ts';

/** The stages of one run, fused. Between two batches, their state is exactly that of the records so far. */
export class Chain implements Passage {
  readonly finite: boolean;
  batch: Batch<unknown> = { records: [] };
  now: Seconds = 0;
  readonly #stages: readonly Stage[];
  readonly #operators: Operator<unknown>[] = [];
  readonly #first: Push<unknown>;
  readonly #onFault: (fault: Fault) => void;
  #output: unknown[] = [];
  #index = 0;

  constructor(stages: readonly Stage[], finite: boolean, onFault: (fault: Fault) => void) {
    this.finite = finite;
    this.#stages = stages;
    this.#onFault = onFault;
    let next: Push<unknown> = (record) => void this.#output.push(record);
    for (const stage of stages.toReversed()) {
      this.#operators.unshift(stage.start(next, this) as Operator<unknown>);
      next = this.#operators[0].push;
    }
    this.#first = next;
  }

  /** What comes out of the last stage. */
  pass(batch: Batch<unknown>, ended = false): unknown[] {
    const { records, time = Date.now() / 1000 } = batch;
    const push = this.#first;
    this.batch = batch;
    this.now = time;
    this.#output = [];
    for (this.#index = 0; this.#index < records.length; this.#index++) push(records[this.#index]);
    for (const [index, operator] of this.#operators.entries()) {
      try {
        operator.flush?.(ended);
      } catch (error) {
        throw error instanceof StageError ? error : new StageError(this.#stages[index].name, error);
      }
    }
    return this.#output;
  }

  fail(stage: string, error: unknown, record: unknown): void {
    if (error instanceof StageError) throw error;
    const { batch } = this;
    const origin = this.#index < batch.records.length ? batch.origin?.(this.#index) : undefined;
    if (!isBadInput(error)) throw new StageError(stage, error, origin);
    this.#onFault({ stage, reason: error.message, origin, record });
  }

  save(): unknown[] {
    return this.#operators.flatMap((operator) => (operator.save ? [operator.save()] : []));
  }

  absorb(states: readonly unknown[]): void {
    const stateful = this.#operators.filter(({ absorb }) => absorb);
    for (const [index, state] of states.entries()) stateful[index].absorb?.(state);
  }
}

/** By name, since a pipeline's file may import another copy of this package. */
function isBadInput(error: unknown): error is Error {
  return error instanceof Error && ['Refusal', 'SyntaxError'].includes(error.name);
}
