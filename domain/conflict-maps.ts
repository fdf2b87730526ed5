import { booleanField, numberField, textField } from '../grid/fields.ts';
import type { Grid } from '../grid/grid.ts';
import type { Conflict } from './conflict.ts';
import { type Seconds, toSeconds } from './time.ts';
import { timeField } from './time-field.ts';

export interface OpenConflict {
  /** The trip or other subject whose check found it. */
  readonly subject: string;
  readonly conflict: Conflict;
  /** 0 if the clock had not been set. */
  readonly openedAt: Seconds;
}

export interface ClosedConflict {
  readonly conflict: Conflict;
  readonly reason: string;
  readonly openedAt: Seconds;
  readonly closedAt: Seconds;
}

/** Present for each subject in which a rule found anything, even if its time has passed. */
export interface Verdict {
  /** The rules that found something, or threw. */
  readonly kinds: readonly string[];
  /** When time will next change its conflicts. */
  readonly reviewAt: Seconds | undefined;
  /** None of its findings has started yet. */
  readonly isAhead: boolean;
  /** The rotations whose actuals can change its conflicts. */
  readonly watches: readonly string[];
  /** The rules that threw, each as its kind and the error on two lines. */
  readonly failures: readonly string[];
}

const conflictFields = <Holder extends { readonly conflict: Conflict }>() => ({
  id: textField<Holder>(({ conflict }) => conflict.id),
  kind: textField<Holder>(({ conflict }) => conflict.kind),
  severity: textField<Holder>(({ conflict }) => conflict.severity),
  date: textField<Holder>(({ conflict }) => conflict.date),
  dueAt: timeField<Holder>(({ conflict }) => toSeconds(conflict.dueAt)),
  station: textField<Holder>(({ conflict }) => conflict.station),
  trip: textField<Holder>(({ conflict }) => conflict.trips),
  duty: textField<Holder>(({ conflict }) => conflict.duties),
  unit: textField<Holder>(({ conflict }) => conflict.units),
  shortfall: numberField<Holder>(({ conflict }) => conflict.shortfall),
  overdue: booleanField<Holder>(({ conflict }) => conflict.overdue ?? false),
  causeKind: textField<Holder>(({ conflict }) => conflict.cause.kind),
  cause: textField<Holder>(({ conflict }) => conflict.cause.id),
});

export type ConflictMaps = ReturnType<typeof declareConflicts>;

export function declareConflicts(grid: Grid) {
  return {
    open: grid.map<OpenConflict>('conflicts')({
      fields: { ...conflictFields<OpenConflict>(), subject: textField((open) => open.subject) },
      hash: ['subject', 'kind'],
    }),
    closed: grid.map<ClosedConflict>('closedConflicts')({
      storage: 'binary',
      fields: {
        ...conflictFields<ClosedConflict>(),
        reason: textField((closed) => closed.reason),
        closedAt: timeField((closed) => closed.closedAt),
      },
      sorted: ['closedAt'],
    }),
    /** By subject: the overlaps that the plan itself holds. */
    planFindings: grid.map<readonly Conflict[]>('planFindings')(),
    verdicts: grid.map<Verdict>('verdicts')({
      fields: {
        reviewAt: timeField((verdict) => verdict.reviewAt),
        watches: textField((verdict) => verdict.watches),
        failure: textField((verdict) => verdict.failures),
      },
      hash: ['watches', 'failure'],
      sorted: ['reviewAt'],
    }),
    /** By trip: what its rules lack, as JSON. Few trips differ in that, so the index counts them. */
    lacks: grid.map<string>('lacks')({ fields: { lacks: textField((lacks) => lacks) }, hash: ['lacks'] }),
  };
}
