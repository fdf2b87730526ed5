import type { Cause, Severity } from '../conflict.ts';
import type { Forecast, Piece, Run } from '../derived/types.ts';
import type { Appointment } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import type { Seconds } from '../time.ts';
import type { Translated, Wording, Words } from './words.ts';

/** What a rule finds, whether or not its time has passed. Rules do not see the clock. */
export interface Finding {
  /** The rule's "one for each". Of findings with one key, the first that is not past is the conflict. */
  readonly key: string;
  readonly severity: Severity;
  readonly station: string;
  readonly dueAt: Seconds;
  readonly trips: readonly string[];
  readonly pieces: readonly Piece[];
  readonly shortfall?: number;
  readonly cause: Cause;
  /** The piece whose forecast arrival it rests on, from which its chain is followed back. */
  readonly delayed?: Piece;
  /** When time ends it. */
  readonly endsAt: Seconds;
  /** Where actuals are to be expected, it stays open until one shows that these pieces got past this moment. */
  readonly until?: { readonly moment: number; readonly pieces: readonly Piece[] };
  readonly explain: Translated<(say: Words) => string>;
  /** The sum behind it, worked out only when someone asks. The last line is the result. */
  readonly arithmetic?: (say: Words) => readonly Line[];
}

/** A line of a sum. Between the first and the result, a value starts with `+` or `−`. */
export type Line = readonly [label: Wording, value: string];

export interface TripRule {
  readonly kind: string;
  /** Whether a new forecast can make it hold. Other rules run only when the trip's run changes. */
  readonly timed?: boolean;
  check(run: Run, forecast: Forecast, railway: Railway): readonly Finding[];
  /** What this trip lacks for the rule, completing "12 trips have …" and "12 ritten hebben …". */
  lacks?(run: Run, railway: Railway): Wording | undefined;
}

export interface AppointmentRule {
  readonly kind: string;
  check(appointment: Appointment, railway: Railway): readonly Finding[];
}

export const NOTHING: readonly Finding[] = [];
