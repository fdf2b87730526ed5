import type { Cause } from '../conflict.ts';
import type { Wording } from '../rules/words.ts';
import type { Seconds } from '../time.ts';

/** One sentence of a conflict's chain. */
export interface Step {
  readonly text: Wording;
  /** The key of the trip that it is about. */
  readonly trip?: string;
  /** The cause that it is itself, if it can be one. */
  readonly is?: Cause;
}

/** A step that someone reported or decided. */
export interface Evidence extends Step {
  readonly at: Seconds;
  readonly source?: string;
  /** What it follows from. */
  readonly cause?: Cause;
}
