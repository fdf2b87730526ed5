import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import type { Database } from '../../mapstore/database.ts';
import { readHead } from '../../mapstore/head.ts';
import { History } from '../../mapstore/history.ts';
import { openStored } from '../../mapstore/open.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import { pause } from '../../pipelines/pause.ts';
import type { Batch, Reading } from '../../pipelines/stages/index.ts';
import { commitOf, recordsIn } from '../archive/catch-up.ts';
import type { OwnEventsOptions } from './own-events.ts';

interface Position {
  readonly stream: string;
  readonly batch: number;
}

export async function* readJournal(
  reading: Reading,
  { since, follow, pollSeconds }: Required<OwnEventsOptions>,
): AsyncIterable<Batch<ArchiveRecord>> {
  const { store, network, signal } = reading;
  if (!store) throw new Refusal('own events come from a store, and none is given');
  const database = await openStored(store, network);
  try {
    const history = new History(database);
    let position = (reading.position as Position | undefined) ?? {
      stream: (await readHead(database)).head.stream,
      batch: since ? await history.batchBefore(since) : 0,
    };
    let isPlaced = reading.position !== undefined;
    let time: Seconds = 0;
    do {
      const { head } = await readHead(database);
      if (head.stream !== position.stream) position = await startOfStream(history, head, position);
      if (isPlaced) await nameGap(database, position.batch, reading);
      for await (const [page, last] of recordsIn(history.journal(position.batch))) {
        // Each commit has its own time, by which ingestion windows go.
        for (const [batch, records] of Map.groupBy(page, ({ batch }) => batch)) {
          for (const record of records) time = Math.max(time, record.time);
          yield { records, position: { stream: head.stream, batch }, time, origin: () => `batch ${batch}` };
        }
        position = { stream: head.stream, batch: last };
        isPlaced = true;
        yield { records: [], position, time };
      }
      yield { records: [], time };
      if (follow) await pause(pollSeconds * 1000, signal);
    } while (follow && !signal.aborted);
  } finally {
    await database.close();
  }
}

/** A store that was restored or promoted has lost its last commits, and uses their numbers again. */
async function startOfStream(history: History, head: Position, reached: Position): Promise<Position> {
  const { stream } = head;
  for await (const rows of history.journal(0)) {
    const first = rows.find((row) => row.batch > reached.batch || commitOf(row).journal[0].stream === stream);
    if (first) return { stream, batch: first.batch - 1 };
  }
  return { stream, batch: Math.min(head.batch, reached.batch) };
}

async function nameGap(database: Database, after: number, { setAside }: Reading): Promise<void> {
  const [[first]] = await database.read<[number | null]>('SELECT MIN(batch) FROM omloop_journal');
  if (first !== null && first > after + 1)
    setAside({ origin: `batches ${after + 1} to ${first - 1}`, reason: 'the journal no longer holds them' });
}
