import type { Event } from './events/schemas.ts';
import type { Settings } from './settings.ts';
import type { Seconds } from './time.ts';

/** Where an event came from, such as a file and line or a topic and offset. The engine only hands it back. */
export type Origin = Readonly<Record<string, string | number>>;

export interface Arrival {
  readonly event: Event;
  readonly origin?: Origin;
}

export interface Outcome {
  readonly arrival: Arrival;
  /** `superseded` is a repeat, or older than what was known. */
  readonly status: 'applied' | 'superseded' | 'waiting' | 'rejected';
  readonly reason?: string;
}

/** The clock and the counts, which a round of intake moves on. */
export interface Tally {
  /** 0 until the clock has been set. */
  now: Seconds;
  /** The UTC offset of the event that last moved the clock. */
  offset: Seconds;
  applied: number;
  rejected: number;
  held: number;
  sweptAt: Seconds;
  clock?: Settings['clock'];
}

export interface Round {
  readonly tally: Tally;
  readonly wall: Seconds;
  readonly outcomes: Outcome[];
}

export function conclude(round: Round, arrival: Arrival, status: Outcome['status'], reason?: string): void {
  if (status === 'rejected') round.tally.rejected++;
  else round.tally.applied++;
  round.outcomes.push({ arrival, status, reason });
}
