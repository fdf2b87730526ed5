import type { Cause, Severity } from '../conflict.ts';
import type { Forecast, Piece, Run } from '../derived/types.ts';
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
  /** Where they are not those of its pieces. */
  readonly units?: readonly string[];
  /** Its service day and the UTC offset of its times, where it is not about a trip. */
  readonly date?: string;
  readonly offset?: Seconds;
  readonly shortfall?: number;
  readonly cause: Cause;
  /** The plan itself holds it, so it is shown apart from the conflicts. */
  readonly inPlan?: boolean;
  /** When time starts it, if nothing happens before then. */
  readonly startsAt?: Seconds;
  /** The piece whose forecast arrival it rests on, from which its chain is followed back. */
  readonly delayed?: Piece;
  /** Other moments whose forecasts it rests on. */
  readonly moments?: readonly { readonly tripKey: string; readonly moment: number }[];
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

interface AnyRule {
  readonly kind: string;
  /** Its errors list it as unchecked. Those of other rules undo the event that brought them about. */
  readonly fallible?: boolean;
  /** What this trip lacks for the rule, completing "12 trips have …" and "12 ritten hebben …". */
  lacks?(run: Run, railway: Railway): Wording | undefined;
  /** What else it cannot look at, in whole sentences. */
  unchecked?(railway: Railway, now: Seconds): readonly Wording[];
}

/** It runs when a trip, its cancellations, its track, its stations, its crews, or its units or their work change. */
export interface TripRule extends AnyRule {
  readonly about?: undefined;
  /** Whether a new forecast of the trip can make it hold. It then runs on each of those too. */
  readonly timed?: boolean;
  /** Whether it must now also run when an arrival that leads into the trip moves within its slack. */
  readsInbound?(railway: Railway): boolean;
  check(run: Run, forecast: Forecast, railway: Railway): readonly Finding[];
}

export const ABOUT = ['appointment', 'unit', 'fix', 'clash', 'station', 'unitType', 'source'] as const;

export type About = (typeof ABOUT)[number];

/** A rule about something other than a trip, which it gets by its key, also when that is gone. */
export interface SubjectRule extends AnyRule {
  readonly about: About;
  check(key: string, railway: Railway): readonly Finding[];
}

export type Rule = TripRule | SubjectRule;

export const NOTHING: readonly Finding[] = [];
