import type { Entry } from '../../domain/journal.ts';
import type { Seconds } from '../../domain/time.ts';
import type { Commit } from '../../pipelines/archive/records.ts';
import { beginsEmpty, type Counts, countsAfter, followsOn } from './trail.ts';

/** Commits with none missing between them. */
export interface Stretch {
  readonly firstBatch: number;
  readonly before: Counts;
  /** Minus infinity at a store's first commit, before which nothing happened. */
  readonly from: Seconds;
  lastBatch: number;
  after: Counts;
  to: Seconds;
}

/** Adds the next commit. */
export function extend(stretches: Stretch[], { batch, journal }: Commit): void {
  const [{ stream, seq, counted }, ...entries] = journal;
  const before = { stream, seq, counted };
  const end = {
    lastBatch: batch,
    after: entries.reduce(countsAfter, before),
    to: (entries.at(-1) as Entry).time,
  };
  const last = stretches.at(-1);
  if (last && batch > last.lastBatch && followsOn(last.after, before)) Object.assign(last, end);
  else
    stretches.push({
      firstBatch: batch,
      before,
      from: beginsEmpty(journal) ? -Infinity : entries[0].time,
      ...end,
    });
}

/** The parts of a period that no stretch covers. The time between two that follow on is covered too. */
export function holesIn(stretches: readonly Stretch[], from: Seconds, to: Seconds): [Seconds, Seconds][] {
  const covered = stretches.map((stretch): [Seconds, Seconds] => {
    const next = stretches.find(
      ({ firstBatch, before }) => firstBatch > stretch.lastBatch && followsOn(stretch.after, before),
    );
    return [stretch.from, Math.max(stretch.to, next?.from ?? 0)];
  });
  const holes: [Seconds, Seconds][] = [];
  let reached = from;
  for (const [start, end] of [...covered, [to, to]].sort(([a], [b]) => a - b)) {
    if (start > reached && reached < to) holes.push([reached, Math.min(start, to)]);
    reached = Math.max(reached, end);
  }
  return holes;
}
