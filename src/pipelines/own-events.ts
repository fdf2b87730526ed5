import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import { History } from '../../mapstore/history.ts';
import { openDatabase } from '../../mapstore/open.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import { pause } from '../../pipelines/kafka/session.ts';
import type { Source } from '../../pipelines/stages/index.ts';
import { recordsIn } from '../archive/catch-up.ts';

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
export function ownEvents({ since, follow = true, pollSeconds = 0.25 }: OwnEventsOptions = {}): Source<ArchiveRecord> {
  return {
    name: 'own events',
    finite: !follow,
    async *read(reading) {
      const { store, network, signal } = reading;
      if (!store) throw new Refusal('own events come from a store, and none is given');
      const database = await openDatabase(store, { network, readonly: true });
      try {
        const history = new History(database);
        let after = (reading.position as number | undefined) ?? (since ? await history.batchBefore(since) : 0);
        let time: Seconds = 0;
        do {
          for await (const [records, batch] of recordsIn(history.journal(after))) {
            after = batch;
            for (const record of records) time = Math.max(time, record.time);
            yield { records, position: batch, time, origin: (index) => `batch ${records[index].batch}` };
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
