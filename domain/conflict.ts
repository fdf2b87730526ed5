/** Worst first. */
export const SEVERITIES = ['critical', 'major', 'minor'] as const;

export type Severity = (typeof SEVERITIES)[number];

/** What a conflict follows from. Conflicts with one cause are one incident. */
export interface Cause {
  /** `blockage`, `defect`, `cancellation`, `delay`, `decision` or `plan`, unless an event named its own. */
  readonly kind: string;
  readonly id?: string;
}

export const PLAN: Cause = { kind: 'plan' };

export interface Conflict {
  readonly id: string;
  readonly kind: string;
  readonly severity: Severity;
  readonly date: string;
  readonly dueAt: string;
  readonly station: string;
  readonly trips: readonly string[];
  readonly duties: readonly string[];
  readonly units: readonly string[];
  /** Seconds, seats, metres, kilometres or units, by kind. */
  readonly shortfall?: number;
  /** Its time has passed, but no actual shows that the train got through. */
  readonly overdue?: true;
  readonly message: string;
  readonly cause: Cause;
}

export type ConflictChange =
  | { readonly change: 'opened' | 'updated'; readonly conflict: Conflict }
  | { readonly change: 'closed'; readonly conflict: Conflict; readonly reason: 'resolved' | 'overtaken' };

/** A change as it is published. */
export type Change = { readonly stream: string; readonly seq: number } & ConflictChange;

/** A rule that could not look at everything, and why. */
export interface Unchecked {
  readonly kind: string;
  readonly reason: string;
}

/** The answer of `omloop check --json`. */
export interface Report {
  /** Null until the event clock has seen an event. */
  readonly now: string | null;
  readonly conflicts: readonly Conflict[];
  /** Overlaps that the plan itself holds, where there are any. They become conflicts if they grow. */
  readonly planFindings?: readonly Conflict[];
  readonly unchecked: readonly Unchecked[];
  readonly input: { readonly applied: number; readonly rejected: number; readonly waiting: number };
}

export function sameCause(a: Cause | undefined, b: Cause | undefined): boolean {
  return a?.kind === b?.kind && a?.id === b?.id;
}
