import type { Archive, Selection } from '../../pipelines/archive/archive.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';

export const DAY = '2027-01-04';
export const NOON = Date.parse(`${DAY}T12:00Z`) / 1000;

export function record(batch: number, index = 0, more: Partial<ArchiveRecord> = {}): ArchiveRecord {
  return { day: DAY, kind: 'event', stream: 'a', batch, index, time: NOON + batch, site: 'main', ...more };
}

/** `each` records in every batch from `first` to `last`. */
export function batches(first: number, last: number, each = 1, more: Partial<ArchiveRecord> = {}) {
  return Array.from({ length: (last - first + 1) * each }, (_, at) =>
    record(first + Math.floor(at / each), at % each, more),
  );
}

export async function readAll(archive: Archive, selection: Partial<Selection> = {}) {
  return (await Array.fromAsync(archive.read({ day: DAY, kind: 'event', ...selection }))).flat();
}

export function keysOf(records: readonly ArchiveRecord[]) {
  return records.map(({ stream, batch, index }) => `${stream}/${batch}/${index}`);
}
