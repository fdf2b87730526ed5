// A restore or a promotion begins a new stream at the batch that it has. What the old stream had committed beyond that
// is undone, and its input may be applied again, so a report leaves it out.

import { compareText } from '../../domain/derived/rotations.ts';
import type { Archive } from '../archive/archive.ts';
import type { ArchiveRecord } from '../archive/record.ts';

/** A stream's first commit. */
export type Start = Pick<ArchiveRecord, 'stream' | 'batch' | 'time'>;

/**
 * The first undone batch of each stream that has any. A stream that begins at batch 1 is a new store, which undoes
 * nothing, and neither do those that follow from it.
 */
export function cutsAmong(starts: readonly Start[]): Map<string, number> {
  const cuts = new Map<string, number>();
  const inOrder = starts.toSorted(
    (a, b) => a.time - b.time || a.batch - b.batch || compareText(a.stream, b.stream),
  );
  let cut = Infinity;
  for (const { stream, batch } of inOrder.toReversed()) {
    if (cut < Infinity) cuts.set(stream, cut);
    cut = batch === 1 ? Infinity : Math.min(cut, batch);
  }
  return cuts;
}

/**
 * The cuts that bear on some days, given the last batch of each stream in them. Nearly always there is one stream, and
 * all that it takes to see that is an empty answer for each later day.
 */
export async function findCuts(
  archive: Archive,
  lastBatches: ReadonlyMap<string, number>,
  days: readonly string[],
  lastDay: string,
): Promise<Map<string, number>> {
  if (lastBatches.size === 0) return new Map();
  const streams = new Set(lastBatches.keys());
  const toBatch = Math.max(...lastBatches.values());
  for (const day of days.filter((each) => each > lastDay)) {
    for await (const page of archive.read({ day, kind: 'commit', toBatch, brief: true }))
      for (const { stream } of page) streams.add(stream);
  }
  if (streams.size === 1) return new Map();
  const starts: Start[] = [];
  for (const stream of streams) starts.push(...(await startOf(archive, stream, days)));
  return cutsAmong(starts);
}

async function startOf(archive: Archive, stream: string, days: readonly string[]): Promise<Start[]> {
  for (const day of days) {
    for await (const page of archive.read({ day, kind: 'commit', stream, brief: true }))
      if (page.length > 0) return page.slice(0, 1);
  }
  return [];
}

/** The SQL condition that a record was not undone. */
export function standsSql(cuts: ReadonlyMap<string, number>): string {
  const conditions = Array.from(
    cuts,
    ([stream, batch]) => `(stream <> '${stream.replaceAll("'", "''")}' OR batch < ${batch})`,
  );
  return conditions.join(' AND ') || 'true';
}
