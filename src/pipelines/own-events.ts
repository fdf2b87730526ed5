import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import type { Database } from '../../mapstore/database.ts';
import { readHead } from '../../mapstore/head.ts';
import { History } from '../../mapstore/history.ts';
import { openDatabase } from '../../mapstore/open.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import { pause } from '../../pipelines/kafka/session.ts';
import type { Reading, Source } from '../../pipelines/stages/index.ts';
import { commitOf, recordsIn } from '../archive/catch-up.ts';

interface Position {
  readonly stream: string;
  readonly batch: number;
}

export interface OwnEventsOptions {
  /** With no checkpoint: where to begin, on the service's clock. By default, as far back as the journal goes. */
  readonly since?: Seconds;
  /** False ends it at the end of the journal. */
  readonly follow?: boolean;
  /** How often to look for more. 0.25 by default. */
  readonly pollSeconds?: Seconds;
}

/**
 * The service's events, decisions, arrivals and conflict changes, from the journal of the run's `store`. Each record's
 * `time` is the service's clock, and so is the ingestion time.
 */
export function ownEvents({
  since,
  follow = true,
  pollSeconds = 0.25,
}: OwnEventsOptions = {}): Source<ArchiveRecord> {
  return {
    name: 'own events',
    finite: !follow,
    async *read(reading) {
      const { store, network, signal } = reading;
      if (!store) throw new Refusal('own events come from a store, and none is given');
      const database = await openDatabase(store, { network, readonly: true });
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
          for await (const [records, batch] of recordsIn(history.journal(position.batch))) {
            position = { stream: head.stream, batch };
            isPlaced = true;
            for (const record of records) time = Math.max(time, record.time);
            yield { records, position, time, origin: (index) => `batch ${records[index].batch}` };
          }
          yield { records: [], time };
          if (follow) await pause(pollSeconds * 1000, signal);
        } while (follow && !signal.aborted);
      } finally {
        await database.close();
      }
    },
  };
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
