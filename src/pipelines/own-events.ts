import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import type { Source } from '../../pipelines/stages/index.ts';

export interface OwnEventsOptions {
  /** With no checkpoint: where to begin, in seconds since 1970 on the service's clock. By default, as far back as the journal goes. */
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
  since = 0,
  follow = true,
  pollSeconds = 0.25,
}: OwnEventsOptions = {}): Source<ArchiveRecord> {
  if (!Number.isFinite(since)) throw new Refusal('since must be a number of seconds since 1970');
  return {
    name: 'own events',
    finite: !follow,
    async *read(reading) {
      yield* (await import('./journal.ts')).readJournal(reading, { since, follow, pollSeconds });
    },
  };
}
