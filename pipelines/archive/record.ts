import type { Seconds } from '../../domain/time.ts';

export const RECORD_KINDS = [
  'input',
  'event',
  'decision',
  'change',
  'arrival',
  'commit',
  'snapshot',
  'entries',
  'term',
] as const;

export type RecordKind = (typeof RECORD_KINDS)[number];

/**
 * One thing that happened. `day`, `kind`, `stream`, `batch` and `index` are its key.
 *
 * | `kind`     | `type`       | `status`                                       | `seconds`        | `body`     | `raw`           |
 * | ---------- | ------------ | ---------------------------------------------- | ---------------- | ---------- | --------------- |
 * | `input`    | Content type |                                                |                  |            | As it came      |
 * | `event`    | Its type     | `applied`, `superseded`, `waiting`, `rejected` | A report's delay | The event  |                 |
 * | `decision` | Its type     | The same                                       |                  | The event  |                 |
 * | `change`   | Its kind     | `opened`, `updated`, `resolved`, `overtaken`   | Time it was open | The change |                 |
 * | `arrival`  |              |                                                | The delay        |            |                 |
 * | `commit`   |              | The day on which it ended, if another          |                  |            | Its `Journal`   |
 * | `snapshot` |              |                                                |                  | `Snapshot` |                 |
 * | `entries`  |              |                                                |                  |            | `StoredEntry[]` |
 * | `term`     |              |                                                |                  | `Term`     |                 |
 *
 * A decision is what a controller decides or says. An event that waited has a second record when it is settled. The
 * last four kinds are for replay and reports.
 */
export interface ArchiveRecord {
  /** The date of `time` in the network's zone. */
  readonly day: string;
  readonly kind: RecordKind;
  readonly stream: string;
  readonly batch: number;
  readonly index: number;
  /** When the service learnt of it, on its own clock. */
  readonly time: Seconds;
  readonly site: string;
  /** An event's own `source`, or else its topic, its feed, or `http`. */
  readonly source?: string;
  /** As JSON: the topic, partition and offset, or the command and its user. It ties an event to its input. */
  readonly origin?: string;
  readonly type?: string;
  readonly status?: string;
  /** Why an event was rejected or waits, or that its defect was open already. */
  readonly reason?: string;
  readonly trips?: readonly string[];
  readonly units?: readonly string[];
  readonly conflict?: string;
  readonly severity?: string;
  readonly line?: string;
  readonly station?: string;
  readonly unitType?: string;
  /** The kind of its cause. */
  readonly cause?: string;
  readonly seconds?: number;
  /** JSON. */
  readonly body?: string;
  /** At most {@link MAX_RAW_BYTES}. */
  readonly raw?: Uint8Array;
  /** `raw` goes on in the next record. */
  readonly more?: true;
}

export const MAX_RAW_BYTES = 2 ** 19;

/** Puts together the records that were cut for their size. One whose middle or end is missing is left out. */
export async function* joined(
  pages: AsyncIterable<readonly ArchiveRecord[]>,
): AsyncIterable<ArchiveRecord[]> {
  let parts: ArchiveRecord[] = [];
  for await (const page of pages) {
    yield page.flatMap((record) => {
      if (parts[0]?.batch !== record.batch) parts = [];
      if (parts.length === 0 && !record.more) return record;
      parts.push(record);
      if (record.more) return [];
      const all = parts.splice(0);
      if (record.index - all[0].index >= all.length) return [];
      return { ...all[0], raw: Buffer.concat(all.map(({ raw }) => raw as Uint8Array)), more: undefined };
    });
  }
}
