// The answer of `GET /api/figures`. It holds counts and no shares, so that no data cannot pass for a perfect score.

import type { DeskDefect } from './desk/types.ts';
import type { Seconds } from './time.ts';

/** Arrivals with an actual, and how many of them were under 3 and under 5 minutes late. */
export interface Punctuality {
  readonly arrivals: number;
  readonly under3: number;
  readonly under5: number;
}

export interface Counts extends Punctuality {
  /** Events that applied. With none, the other counts say nothing of the railway. */
  readonly events: number;
  readonly opened: number;
  readonly resolved: number;
  readonly overtaken: number;
}

export interface FigureWindow extends Counts {
  readonly start: string;
}

/** How long the resolved conflicts had been open. */
export interface TimeToResolve {
  /** Null where none was resolved. */
  readonly mean: Seconds | null;
  /** Each runs up to the next one's `from`. */
  readonly bands: readonly { readonly from: Seconds; readonly resolved: number }[];
}

export interface TypeDefects {
  readonly unitType: string | null;
  readonly defects: number;
  readonly effects: Readonly<Record<DeskDefect['effect'], number>>;
}

export interface Figures {
  /** The time that they are for, on the service's clock. Null until that is set, and there are no windows then. */
  readonly now: string | null;
  /** The newest events may be missing. */
  readonly stale?: true;
  readonly windowSeconds: Seconds;
  /** Oldest first, with none left out. The last is still running. All else is summed over these. */
  readonly windows: readonly FigureWindow[];
  readonly total: Counts;
  /** These two come least punctual first. */
  readonly lines: readonly (Punctuality & { readonly line: string | null })[];
  readonly stations: readonly (Punctuality & { readonly station: string })[];
  readonly timeToResolve: TimeToResolve;
  /** Most defects first. */
  readonly unitTypes: readonly TypeDefects[];
}

/** In place of the figures, while the journal is still being read. */
export interface Working {
  readonly working: true;
}
