import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import type { Database } from '../../mapstore/database.ts';
import { readHead } from '../../mapstore/head.ts';
import { History, type JournalRow } from '../../mapstore/history.ts';
import { openStored } from '../../mapstore/open.ts';
import { type Run, readRuns } from '../../mapstore/terms.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import { pause } from '../../pipelines/pause.ts';
import type { Batch, Reading } from '../../pipelines/stages/index.ts';
import { commitOf, recordsIn } from '../archive/catch-up.ts';
import { type Counts, countsAfter, followsOn } from '../replay/trail.ts';
import type { OwnEventsOptions } from './own-events.ts';

interface Position {
  /** The store's, as they were known when that batch was read. */
  readonly terms: readonly Run[];
  readonly batch: number;
}

export async function* readJournal(
  reading: Reading,
  { since, follow, pollSeconds }: Required<OwnEventsOptions>,
): AsyncIterable<Batch<ArchiveRecord>> {
  const { store, network, signal, setAside } = reading;
  if (!store) throw new Refusal('own events come from a store, and none is given');
  const database = await openStored(store, network);
  try {
    let position = (reading.position as Position | undefined) ?? (await beginning(database, since));
    let time: Seconds = 0;
    // Commits from before an event clock is set are read again at each look.
    const named = new Set<string>();
    const nameGap = (origin: string): void => {
      if (!named.has(origin)) setAside({ origin, reason: 'the journal no longer holds them' });
      named.add(origin);
    };
    yield { records: [], position, time };
    do {
      const terms = await readRuns(database);
      position = { terms, batch: Math.min(position.batch, lastShared(position.terms, terms)) };
      for await (const [page, last] of recordsIn(pagesAfter(database, position, nameGap))) {
        // Each commit has its own time, by which ingestion windows go.
        for (const [batch, records] of Map.groupBy(page, ({ batch }) => batch)) {
          for (const record of records) time = Math.max(time, record.time);
          yield { records, position: { terms, batch }, time, origin: () => `batch ${batch}` };
        }
        position = { terms, batch: last };
        yield { records: [], position, time };
      }
      yield { records: [], time };
      if (follow) await pause(pollSeconds * 1000, signal);
    } while (follow && !signal.aborted);
  } finally {
    await database.close();
  }
}

async function beginning(database: Database, since: Seconds): Promise<Position> {
  const terms = await readRuns(database);
  const { batch } = (await readHead(database)).head;
  const before = since ? await new History(database).batchBefore(since) : 0;
  const sql = 'SELECT MIN(batch) FROM omloop_journal WHERE batch > ?';
  const [[first]] = await database.read<[number | null]>(sql, [before]);
  return { terms, batch: first === null ? batch : first - 1 };
}

/** A store that was restored, promoted or put back has lost its last commits, and uses their numbers again. */
function lastShared(known: readonly Run[], now: readonly Run[]): number {
  const shared = known.findLastIndex(({ id }, index) => id === now[index]?.id) + 1;
  return Math.min(known[shared]?.batch ?? Infinity, now[shared]?.batch ?? Infinity) - 1;
}

/** The store may prune or begin a term at any time, so each page is checked once it has been read. */
async function* pagesAfter(
  database: Database,
  { terms, batch }: Position,
  onGap: (batches: string) => void,
): AsyncIterable<JournalRow[]> {
  let after = batch;
  for await (const page of new History(database).journal(after)) {
    const last = lastShared(terms, await readRuns(database));
    const rows = page.filter((row) => row.batch <= last);
    for (const [index, row] of rows.entries()) {
      // A commit that did nothing has a number, but no row.
      if (row.batch > after + 1 && !leadsTo(rows[index - 1] ?? (await rowUpTo(database, after)), row))
        onGap(`batches ${after + 1} to ${row.batch - 1}`);
      after = row.batch;
    }
    yield rows;
    if (rows.length < page.length) return;
  }
}

async function rowUpTo(database: Database, batch: number): Promise<JournalRow | undefined> {
  const [row] = await database.read<[number, Uint8Array]>(
    'SELECT batch, body FROM omloop_journal WHERE batch = (SELECT MAX(batch) FROM omloop_journal WHERE batch <= ?)',
    [batch],
  );
  return row && { batch: row[0], journal: row[1] };
}

function leadsTo(before: JournalRow | undefined, next: JournalRow): boolean {
  if (!before) return false;
  const [preamble, ...entries] = commitOf(before).journal;
  return followsOn(entries.reduce<Counts>(countsAfter, preamble), commitOf(next).journal[0]);
}
