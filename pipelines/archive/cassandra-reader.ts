import { Readable } from 'node:stream';
import TinyQueue from 'tinyqueue';
import type { Selection } from './archive.ts';
import type { Directory, Span } from './cassandra-directory.ts';
import { BAND_INDEXES, contentOf, largeKey, recordOf, subjectsAsked } from './cassandra-rows.ts';
import { inParallel, type Page, type Row, type Session } from './cassandra-session.ts';
import type { ArchiveRecord } from './record.ts';

const PAGE_ROWS = 2000;
const PAGE_BYTES = 8 * 2 ** 20;

/** A quiet day has many small partitions, so several are asked for at a time. */
const SPANS_AHEAD = 6;

/** A place in one partition. */
interface Cursor {
  readonly partition: string;
  /** Those that have come and are not yet taken, last first. */
  rows: Row[];
  next: Page['next'];
}

/** A record without its large content, and where that is. */
type Found = readonly [record: ArchiveRecord, large?: { readonly key: string; readonly bytes: number }];

export async function* readRecords(
  session: Session,
  directory: Directory,
  selection: Selection,
): AsyncIterable<ArchiveRecord[]> {
  const opened: AsyncIterable<[Span, Cursor[]]> = Readable.from(directory.spans(selection)).map(
    async (span: Span) => [span, await cursorsOf(session, span, selection)],
    { concurrency: SPANS_AHEAD, highWaterMark: 1 },
  );
  let [found, bytes]: [Found[], number] = [[], 0];
  for await (const [{ volume }, cursors] of opened) {
    // The bands of a span take turns, commit by commit.
    const queue = new TinyQueue(cursors.filter(hasRow), compareCursors);
    for (let cursor = queue.pop(); cursor; cursor = queue.pop()) {
      const row = cursor.rows.pop() as Row;
      const record = recordOf(volume, row);
      const large = row.large && {
        key: largeKey(cursor.partition, record.batch, record.index),
        bytes: row.large,
      };
      found.push([record, large]);
      bytes += row.large ?? 0;
      if (!hasRow(cursor) && cursor.next) await topUp(cursors);
      if (hasRow(cursor)) queue.push(cursor);
      if (found.length < PAGE_ROWS && bytes < PAGE_BYTES) continue;
      yield* completed(session, found);
      [found, bytes] = [[], 0];
    }
  }
  yield* completed(session, found);
}

/** The server does the filtering, in one bounded partition at a time. */
async function cursorsOf(session: Session, { partitions }: Span, selection: Selection): Promise<Cursor[]> {
  const { fromBatch = 0, toBatch = Number.MAX_SAFE_INTEGER, brief } = selection;
  const subjects = subjectsAsked(selection);
  const query = `SELECT "batch", position, details${brief ? '' : ', body, raw, large'}
    FROM ${session.table('records')} WHERE partition = ? AND "batch" >= ? AND "batch" <= ?
    ${subjects.map(() => 'AND subjects CONTAINS ?').join(' ')} ALLOW FILTERING`;
  const batches = [fromBatch, Math.min(toBatch, Number.MAX_SAFE_INTEGER)].map(BigInt);
  const fetchSize = Math.max(2 * BAND_INDEXES, Math.floor(PAGE_ROWS / partitions.length));
  const cursors = partitions.map((partition) => ({
    partition,
    rows: [],
    next: () => session.page(query, [partition, ...batches, ...subjects], fetchSize),
  }));
  await topUp(cursors);
  return cursors;
}

/** The bands of a span run low together, so they are fetched together. */
async function topUp(cursors: readonly Cursor[]): Promise<void> {
  await inParallel(cursors, async (cursor) => {
    while (cursor.next && cursor.rows.length <= BAND_INDEXES) {
      const { rows, next } = await cursor.next();
      [cursor.rows, cursor.next] = [rows.toReversed().concat(cursor.rows), next];
    }
  });
}

function hasRow({ rows }: Cursor): boolean {
  return rows.length > 0;
}

function compareCursors(one: Cursor, other: Cursor): number {
  const [a, b] = [one.rows.at(-1) as Row, other.rows.at(-1) as Row];
  return Number(a.batch - b.batch) || a.position - b.position;
}

/** A large record whose content is not all there has not been written yet, and is left out. */
async function* completed(session: Session, found: readonly Found[]): AsyncIterable<ArchiveRecord[]> {
  const query = `SELECT bytes FROM ${session.table('large')} WHERE record = ?`;
  const whole = await inParallel(found, async ([record, large]) => {
    if (!large) return record;
    const content = contentOf(await session.run(query, large.key), large.bytes);
    return content && { ...record, ...content };
  });
  const page = whole.filter((record) => record !== undefined);
  if (page.length > 0) yield page;
}
