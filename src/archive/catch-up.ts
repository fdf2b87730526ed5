import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import type { Journal } from '../../domain/journal.ts';
import type { Seconds } from '../../domain/time.ts';
import { packr } from '../../mapstore/batch-statements.ts';
import type { History, JournalRow } from '../../mapstore/history.ts';
import type { Archive } from '../../pipelines/archive/archive.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import { type Commit, recordsOf } from '../../pipelines/archive/records.ts';

/** Writes are large, so that they make few files, and bounded, so that a long backlog takes no more memory. */
const WRITE_BYTES = 4 * 2 ** 20;

type Write = readonly [ArchiveRecord[], reached: number];

export function commitOf({ batch, journal, originals }: JournalRow): Commit {
  const commit = { batch, journal: packr.unpack(journal) as Journal };
  return originals ? { ...commit, packed: journal, originals: packr.unpack(originals) } : commit;
}

/**
 * The records of rows of the journal, a page at a time with the last batch in it. Commits from before an event clock
 * was set come with the first that has a time.
 */
export async function* recordsIn(
  pages: AsyncIterable<readonly JournalRow[]>,
): AsyncIterable<[ArchiveRecord[], batch: number, bytes: number]> {
  const waiting: Commit[] = [];
  for await (const rows of pages) {
    const records: ArchiveRecord[][] = [];
    let last = 0;
    for (const row of rows) {
      await setImmediate();
      const commit = commitOf(row);
      waiting.push(commit);
      const start = startOf(commit.journal);
      if (start === undefined) continue;
      const { offset } = commit.journal[0];
      for (const each of waiting.splice(0)) records.push(recordsOf(inZone(each, offset), start));
      last = commit.batch;
    }
    const bytes = rows.reduce((sum, row) => sum + row.journal.length + (row.originals?.length ?? 0), 0);
    if (last > 0) yield [records.flat(), last, bytes];
  }
}

/** Until an event clock is set, the network's offset may not be known either. */
function inZone(commit: Commit, offset: Seconds): Commit {
  const [preamble, ...entries] = commit.journal;
  return { ...commit, journal: [{ ...preamble, offset }, ...entries] };
}

function startOf([, ...entries]: Journal): Seconds | undefined {
  return entries.find(({ time }) => time > 0)?.time;
}

/** Writes what a store holds for its archive, up to a batch, and gives each batch that it has reached. */
export async function* catchUp(
  history: History,
  archive: Pick<Archive, 'write'>,
  upTo: number,
): AsyncIterable<number> {
  // The next write is made ready while the archive is busy with this one.
  const writes: AsyncIterable<Write> = Readable.from(writesOf(history, upTo), { highWaterMark: 1 });
  for await (const [records, reached] of writes) {
    await archive.write(records);
    yield reached;
  }
}

async function* writesOf(history: History, upTo: number): AsyncIterable<Write> {
  const pages: ArchiveRecord[][] = [];
  let [reached, gathered] = [0, 0];
  for await (const [records, batch, bytes] of recordsIn(history.unarchived(0, upTo))) {
    pages.push(records);
    [reached, gathered] = [batch, gathered + bytes];
    if (gathered < WRITE_BYTES) continue;
    yield [pages.splice(0).flat(), reached];
    gathered = 0;
  }
  if (pages.length > 0) yield [pages.flat(), reached];
}
