// The archive keeps a record once by its key, so two copies of a store must never write the same batch of one stream.

import type { History } from '../../mapstore/history.ts';
import type { Fork, StoredTerm } from '../../mapstore/terms.ts';
import type { Archive } from '../../pipelines/archive/archive.ts';
import { type ArchiveRecord, RECORD_KINDS, type RecordKind } from '../../pipelines/archive/record.ts';
import { type Term, termsIn } from '../../pipelines/archive/terms.ts';
import { recordsIn } from './catch-up.ts';

/** What a write that was cut short can have left without its `commit`. */
const ALL_BUT_TERMS = RECORD_KINDS.filter((kind) => kind !== 'term');

const keyOf = ({ id, stream }: StoredTerm): string => `${id} ${stream}`;

/**
 * Notes in the archive the terms of the commits that are held, after which those may be written. If another copy of the
 * store has used their numbers, it notes nothing, and gives the fork. A leader's terms become the archive's last.
 * Anyone else may have a store that was given up, whose terms go by when they began.
 */
export async function claim(
  history: History,
  archive: Archive,
  by: 'leader' | 'other',
): Promise<Fork | undefined> {
  const cursor = await history.cursor();
  if (cursor === undefined) return undefined;
  const terms = await history.terms();
  const endOf = (term: StoredTerm): number => terms[terms.indexOf(term) + 1]?.batch ?? Infinity;
  const held = terms.filter((term) => endOf(term) > cursor);
  const own = new Set(terms.map(keyOf));
  const isAmong = (noted: readonly Term[], term: StoredTerm): boolean =>
    noted.some((each) => keyOf(each) === keyOf(term));
  const noted = await termsIn(archive);
  for (const term of held) {
    const { stream, batch } = term;
    // Another process may note the term and write its commits meanwhile, so the terms are read again.
    const isNew = batch >= cursor && !isAmong(noted, term);
    if (isNew && (await hasFrom(archive, term)) && !isAmong(await termsIn(archive), term))
      return { stream, batch };
    const rival = noted.find(
      (each) => each.stream === stream && each.batch < endOf(term) && !own.has(keyOf(each)),
    );
    if (rival) return { stream, batch: Math.max(cursor, rival.batch) };
  }
  const unnoted = held.filter((term) => !isAmong(noted, term));
  const first = unnoted.length > 0 && (await firstHeld(history));
  if (!first) return undefined;
  const rankOf = ({ began }: StoredTerm, index: number): number =>
    by === 'leader'
      ? (noted.at(-1)?.rank ?? 0) + 1 + index
      : (noted.findLast((each) => each.began <= began)?.rank ?? 0);
  await archive.write(
    unnoted.map((term, index) => recordOf(traced(term, terms, rankOf(term, index)), first)),
  );
  return undefined;
}

/** Whether the archive has anything of a term's stream from its first batch on. */
async function hasFrom(archive: Archive, { stream, batch }: StoredTerm): Promise<boolean> {
  for (const [age, day] of (await archive.days()).toReversed().entries()) {
    const kinds: readonly RecordKind[] = age < 2 ? ALL_BUT_TERMS : ['commit'];
    for (const kind of kinds)
      for await (const page of archive.read({ day, kind, stream, fromBatch: batch, brief: true }))
        if (page.length > 0) return true;
  }
  return false;
}

/** There is none while an event clock is not set, and then nothing else is written either. */
async function firstHeld(history: History): Promise<ArchiveRecord | undefined> {
  for await (const [records] of recordsIn(history.unarchived())) return records[0];
  return undefined;
}

function traced(term: StoredTerm, terms: readonly StoredTerm[], rank: number): Term {
  const line = new Map<string, number>();
  for (const { stream, batch } of terms.slice(0, terms.indexOf(term) + 1)) line.getOrInsert(stream, batch);
  return { ...term, born: terms[0].began, line: [...line], rank };
}

function recordOf(term: Term, { day, time, site }: ArchiveRecord): ArchiveRecord {
  const { stream, batch, rank } = term;
  return { day, kind: 'term', stream, batch, index: rank, time, site, body: JSON.stringify(term) };
}
