// Where a replay can begin: at a snapshot, or at a store's first commit.

import type { Entry } from '../../domain/journal.ts';
import type { Settings } from '../../domain/settings.ts';
import type { Seconds } from '../../domain/time.ts';
import { packr } from '../../mapstore/batch-statements.ts';
import type { StoredEntry } from '../../mapstore/history.ts';
import { type ArchiveRecord, joined } from '../../pipelines/archive/record.ts';
import type { Snapshot } from '../archive/snapshots.ts';
import type { Sources } from './sources.ts';
import {
  beginsEmpty,
  type Counts,
  countsAfter,
  daysAround,
  endOf,
  followsOn,
  type Place,
  streamOf,
} from './trail.ts';

export interface Start extends Place, Snapshot {
  /** Absent where it begins with nothing. */
  readonly snapshot?: ArchiveRecord;
}

/** A start, and the stream in which a replay from it must end. */
export type Route = readonly [start: Start, into: string];

function emptyStart(stream: string, batch: number, time: Seconds, first: Entry): Start {
  return { stream, batch: batch - 1, time, seq: 0, settings: (first as { review: Settings }).review };
}

/** Earliest first. */
export async function startsOn(sources: Sources, day: string): Promise<Start[]> {
  const starts: Start[] = [];
  for await (const page of joined(sources.read({ day, kind: 'commit', toBatch: 1 }))) {
    for (const { stream, batch, time, raw } of page) {
      const journal = packr.unpack(raw as Uint8Array);
      if (beginsEmpty(journal)) starts.push(emptyStart(stream, batch, time, journal[1]));
    }
  }
  for await (const page of sources.read({ day, kind: 'snapshot' })) {
    for (const snapshot of page) {
      const { stream, batch, time, body } = snapshot;
      starts.push({ stream, batch, time, snapshot, ...(JSON.parse(body as string) as Snapshot) });
    }
  }
  return starts.sort((a, b) => a.time - b.time || a.batch - b.batch);
}

/** The journal's own start, until that is dropped. Its time is the first that the clock showed. */
export async function storedStart(sources: Sources): Promise<Start | undefined> {
  let start: Start | undefined;
  let counts: Counts | undefined;
  for await (const { batch, journal } of sources.stored(0)) {
    const [preamble, ...entries] = journal;
    if (!(counts ? followsOn(counts, preamble) : beginsEmpty(journal))) return undefined;
    start ??= emptyStart(preamble.stream, batch, 0, entries[0]);
    counts = entries.reduce<Counts>(countsAfter, preamble);
    const timed = entries.find(({ time }) => time > 0);
    if (timed) return { ...start, time: timed.time };
  }
  return undefined;
}

/** The first from a time on that is `wanted`. */
export async function firstStart(
  sources: Sources,
  from: Seconds = 0,
  wanted: (start: Start) => boolean = () => true,
): Promise<Start | undefined> {
  const fits = (start: Start): boolean => start.time >= from && wanted(start);
  const stored = [await storedStart(sources)].find((start) => start && fits(start));
  for (const day of await daysAround(sources, from, stored?.time ?? Infinity)) {
    const start = (await startsOn(sources, day)).find(fits);
    if (start && start.time < (stored?.time ?? Infinity)) return start;
  }
  return stored;
}

/** Whether the store as it is now came by a place. */
export async function ledToStore(sources: Sources, { stream, batch }: Place): Promise<boolean> {
  const next = await sources.storedFrom(batch);
  return next !== undefined && streamOf(next) === stream;
}

/** The shortest way to a time. Where streams overlap, as they can on an event clock, the store's own wins. */
export async function routeTo(sources: Sources, time: Seconds): Promise<Route | undefined> {
  const [then, newest] = [await sources.storedBy(time), await sources.storedBy()];
  const own = newest && streamOf(newest);
  for (const day of (await daysAround(sources, 0, time)).reverse()) {
    const starts = (await startsOn(sources, day)).filter((start) => start.time <= time).reverse();
    if (!then) {
      const start = starts.find(({ stream }) => stream === own) ?? starts.at(0);
      if (start) return [start, start.stream];
      continue;
    }
    const into = streamOf(then);
    for (const start of starts) {
      if (into !== own && start.time > endOf(then)) return [start, start.stream];
      if (start.stream === into || (start.batch <= then.batch && (await ledToStore(sources, start))))
        return [start, into];
    }
  }
  const start = await storedStart(sources);
  return start && start.time <= time ? [start, then ? streamOf(then) : start.stream] : undefined;
}

/** Undefined if part of the snapshot is gone. */
export async function entriesOf(sources: Sources, { snapshot }: Start): Promise<StoredEntry[] | undefined> {
  if (!snapshot) return [];
  const { day, stream, batch, index } = snapshot;
  const pages = await Array.fromAsync(
    sources.read({ day, kind: 'entries', stream, fromBatch: batch, toBatch: batch }),
  );
  const records = pages.flat().filter((record) => record.index < index);
  if (records.length < index) return undefined;
  const whole = await Array.fromAsync(joined(ReadableStream.from([records])));
  return whole.flat().flatMap(({ raw }) => packr.unpack(raw as Uint8Array) as StoredEntry[]);
}
