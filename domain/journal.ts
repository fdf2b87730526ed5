import type { ConflictChange } from './conflict.ts';
import { decide } from './desk/basis.ts';
import { inPublishedOrder } from './effect.ts';
import type { Engine, Result } from './engine.ts';
import type { Arrival, Outcome } from './round.ts';
import type { Settings } from './settings.ts';
import type { Seconds } from './time.ts';

/** Something that the engine did. Doing it again, from the same facts, gives the same changes. */
export type Step =
  /** A leader began, with these settings. */
  | { readonly review: Settings }
  | { readonly tick: Seconds }
  | { readonly sweep: Seconds }
  | { readonly wall: Seconds; readonly arrivals: readonly Arrival[]; readonly together?: true }
  /** With no arrivals, it is input that never became an event. */
  | { readonly refusal: string; readonly refused: readonly Arrival[] };

/** What an event or a change was about, where it does not say so itself. `again` marks a report of an open defect. */
export type Facets = readonly [
  line?: string,
  station?: string,
  unitType?: string,
  units?: readonly string[],
  again?: true,
];

/** A step, and what came of it. */
export type Entry = Step & {
  /** On the service's clock, after the step. It is 0 while an event clock is not set. */
  time: Seconds;
  /** Left out where each arrival simply applied. */
  outcomes?: readonly Outcome[];
  /** One for each outcome. */
  facets?: readonly Facets[];
  /** A closed conflict comes with how long it was open. */
  changes?: readonly (readonly [ConflictChange, Facets, lasted?: Seconds])[];
};

/** The first word that a train with passengers has reached a stop. */
export type Call = readonly [
  trip: string,
  line: string | undefined,
  station: string,
  delay: Seconds,
  time: Seconds,
];

/** What holds for a whole commit. */
export interface Preamble {
  readonly stream: string;
  readonly site: string;
  /** The network's UTC offset. */
  readonly offset: Seconds;
  /** Where it began: the last change's `seq`, and {@link countedBy} the engine. They show a gap before it. */
  readonly seq: number;
  readonly counted: number;
  readonly calls: readonly Call[];
}

/** One commit's row in the store's journal. */
export type Journal = readonly [Preamble, ...Entry[]];

export function countedBy({ input }: Engine): number {
  return input.applied + input.rejected;
}

export function takeStep(engine: Engine, step: Step): Result {
  return inPublishedOrder(resultOf(engine, step));
}

function resultOf(engine: Engine, step: Step): Result {
  if ('arrivals' in step)
    return step.together ? decide(engine, step.arrivals, step.wall) : engine.submit(step.arrivals, step.wall);
  if ('tick' in step) return engine.tick(step.tick);
  if ('sweep' in step) return engine.sweep(step.sweep);
  if ('review' in step) return engine.review();
  if (step.refused.length > 0) return engine.reject(step.refused, step.refusal);
  engine.countRejected(1);
  return { outcomes: [], changes: [] };
}
