// Follows the commits from one to the next, wherever they are kept.

import type { Entry, Journal, Preamble } from '../../domain/journal.ts';
import { addDays, MINUTE, type Seconds, toIso } from '../../domain/time.ts';
import type { Commit } from '../../pipelines/archive/records.ts';
import type { Sources } from './sources.ts';

/** On the wall clock a leader that has its input notes the time every few seconds. */
export const LONGEST_SILENCE = MINUTE;

/** Just after a commit. */
export interface Place {
  readonly stream: string;
  readonly batch: number;
  readonly time: Seconds;
}

export type Counts = Pick<Preamble, 'stream' | 'seq' | 'counted'>;

/** By what was noted of a step, so that a replay that goes otherwise is not taken for a gap. */
export function countsAfter({ stream, seq, counted }: Counts, entry: Entry): Counts {
  const settled =
    entry.outcomes?.filter(({ status }) => status !== 'waiting').length ??
    ('arrivals' in entry ? entry.arrivals.length : Number('refusal' in entry));
  return { stream, seq: seq + (entry.changes?.length ?? 0), counted: counted + settled };
}

/** Whether nothing is missing before a commit. A new stream numbers its changes anew. */
export function followsOn(before: Counts, next: Counts): boolean {
  return next.counted === before.counted && (next.stream !== before.stream || next.seq === before.seq);
}

export function streamOf({ journal: [{ stream }] }: Commit): string {
  return stream;
}

export function endOf({ journal }: Commit): Seconds {
  return (journal.at(-1) as Entry).time;
}

/** Whether it is a store's first. */
export function beginsEmpty([{ counted }, first]: Journal): boolean {
  return counted === 0 && 'review' in first;
}

/** The archive's days that can hold records of a period, in whatever zone. */
export async function daysAround(sources: Sources, from: Seconds, to: Seconds): Promise<string[]> {
  const [first, last] = [from, to].map((time) => toIso(Math.min(time, 3e10)).slice(0, 10));
  return (await sources.days()).filter((day) => addDays(first, -1) <= day && day <= addDays(last, 1));
}

/**
 * The commits after a place, to the end of the stream `into`. Only the journal leads from one stream into the next.
 * The archive has what the journal has dropped, and what a restore or a promotion has cut off from it.
 */
export async function* commitsAfter(sources: Sources, place: Place, into: string): AsyncIterable<Commit> {
  let last = place;
  async function* noted(commits: AsyncIterable<Commit>): AsyncIterable<Commit> {
    for await (const commit of commits) {
      if (last.stream === into && streamOf(commit) !== into) return;
      last = { stream: streamOf(commit), batch: commit.batch, time: endOf(commit) };
      yield commit;
    }
  }
  if (!(await sources.history?.batchBefore(place.time - 1))) {
    const oldest = await firstTimed(sources, place.batch);
    if (oldest > place.batch + 1) yield* noted(archivedAfter(sources, place, oldest - 1));
  }
  yield* noted(sources.stored(last.batch));
  const newest = await sources.storedBy();
  if (!newest || streamOf(newest) !== last.stream) yield* archivedAfter(sources, last);
}

/** Commits from before an event clock was set age by the wall clock, so the journal can have a gap after them. */
async function firstTimed(sources: Sources, after: number): Promise<number> {
  for await (const commit of sources.stored(after)) if (endOf(commit) > 0) return commit.batch;
  return 0;
}

/** With no time zone a commit's day follows its last event's offset, so around midnight two days can take turns. */
async function* archivedAfter(sources: Sources, place: Place, toBatch?: number): AsyncIterable<Commit> {
  const { stream, batch, time } = place;
  const days = (await daysAround(sources, time, Infinity)).map((day) => {
    const commits = sources.archived({ day, stream, fromBatch: batch + 1, toBatch });
    return { commits, next: undefined as Promise<IteratorResult<Commit, undefined>> | undefined };
  });
  async function peek(day: (typeof days)[number] | undefined): Promise<Commit | undefined> {
    if (day) day.next ??= day.commits.next();
    return (await day?.next)?.value;
  }
  try {
    for (let [index, last] = [0, batch]; index < days.length;) {
      const own = await peek(days[index]);
      if (!own) {
        index++;
        continue;
      }
      const ahead = own.batch > last + 1 ? await peek(days[index + 1]) : undefined;
      const first = ahead && ahead.batch < own.batch ? ahead : own;
      days[first === own ? index : index + 1].next = undefined;
      last = first.batch;
      yield first;
    }
  } finally {
    await Promise.all(days.map(({ commits }) => commits.return(undefined)));
  }
}
