import type { Journal } from '../../domain/journal.ts';
import type { Seconds } from '../../domain/time.ts';
import { packr } from '../../mapstore/batch-statements.ts';
import type { History, JournalRow } from '../../mapstore/history.ts';
import type { Archive } from '../../pipelines/archive/archive.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import { type Commit, recordsOf } from '../../pipelines/archive/records.ts';

/** Writes are large, so that they make few files, and bounded, so that a long backlog takes no more memory. */
const WRITE_BYTES = 6 * 2 ** 20;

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
    for (const commit of rows.map(commitOf)) {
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

/** Writes what a store holds for its archive, up to a batch or a little beyond, and gives each batch that it has reached. */
export async function* catchUp(history: History, archive: Archive, upTo: number): AsyncIterable<number> {
  const pages: ArchiveRecord[][] = [];
  let [reached, gathered] = [0, 0];
  for await (const [records, batch, bytes] of recordsIn(history.unarchived())) {
    pages.push(records);
    [reached, gathered] = [batch, gathered + bytes];
    if (batch >= upTo) break;
    if (gathered < WRITE_BYTES) continue;
    await archive.write(pages.splice(0).flat());
    gathered = 0;
    yield reached;
  }
  if (pages.length === 0) return;
  await archive.write(pages.flat());
  yield reached;
}
