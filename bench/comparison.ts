import type { Day } from './day.ts';

/** What every row of the benchmark gets. */
export interface Bench {
  readonly seed: number;
  readonly runs: number;
  /** For files that go when the benchmark ends. */
  readonly folder: string;
  /** A simulated day of that seed, written once. */
  day(scale: number): Promise<Day>;
  /** Half a day of another seed, to warm up on. */
  warmUp(): Promise<Day>;
}

/** One line of the table. Both sides had the same input, and were seen to give the same answer. */
export interface Comparison {
  readonly row: number;
  readonly work: string;
  readonly peer: string;
  readonly unit: string;
  readonly better: 'higher' | 'lower';
  /** How many times better than the peer Omloop is to be. Below 1, it may be that much worse. */
  readonly target?: number;
  readonly turns: readonly { readonly ours: number; readonly peer: number }[];
}

/** A module under `rows/` exports this. */
export type Compare = (bench: Bench) => Promise<Comparison[]>;

/** For each turn, how many times better Omloop was. */
export function ratios({ turns, better }: Comparison): number[] {
  return turns.map(({ ours, peer }) => (better === 'higher' ? ours / peer : peer / ours));
}
