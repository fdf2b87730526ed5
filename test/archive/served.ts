import { expect, onTestFinished } from 'vitest';
import type { Archive } from '../../pipelines/archive/archive.ts';
import { openArchive } from '../../pipelines/archive/open.ts';
import { type ArchiveRecord, joined, type RecordKind } from '../../pipelines/archive/record.ts';
import { eventually } from '../servers/witness.ts';

export async function archiveAt(place: string) {
  const archive = await openArchive(place, 'default');
  onTestFinished(() => archive.close());
  return archive;
}

/** Of all days. */
export async function everyRecord(archive: Archive, kind: RecordKind) {
  const records: ArchiveRecord[] = [];
  for (const day of await archive.days())
    for await (const page of joined(archive.read({ day, kind }))) records.push(...page);
  return records;
}

export const outletOf = async (service) => (await service.get('/health/ready')).outlets?.[0];

/** On the event clock, where an idle service adds nothing. */
export const caughtUp = (service) =>
  eventually(async () => expect(await outletOf(service)).toEqual({ name: 'archive', lag: 0 }));
