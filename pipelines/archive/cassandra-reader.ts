import { Readable } from 'node:stream';
import TinyQueue from 'tinyqueue';
import type { Selection } from './archive.ts';
import type { Directory, Span } from './cassandra-directory.ts';
import { BAND_INDEXES } from './cassandra-keys.ts';
import { type Found, foundIn, largeContentOf, subjectsAsked, subjectsOf } from './cassandra-rows.ts';
import { inParallel, type Page, type Row, type Session } from './cassandra-session.ts';
import type { ArchiveRecord } from './record.ts';

const PAGE_RECORDS = 2000;
const PAGE_BYTES = 8 * 2 ** 20;

/** What is asked of a span's partitions at a time, between them. */
const FETCH_ROWS = 128;

/** A quiet day has many small partitions, so several are asked for at a time. */
const SPANS_AHEAD = 6;

/** A place in one partition. */
interface Cursor {
  /** Those that have come and are not yet taken, last first. */
  found: Found[];
  next: Page['next'];
  /** The records of a row that were asked for. */
  select(row: Row): Found[];
}

export async function* readRecords(
  session: Session,
  directory: Directory,
  selection: Selection,
): AsyncIterable<ArchiveRecord[]> {
  const opened: AsyncIterable<Cursor[]> = Readable.from(directory.spans(selection)).map(
    (span: Span) => cursorsOf(session, span, selection),
    { concurrency: SPANS_AHEAD, highWaterMark: 1 },
  );
  let [page, bytes]: [Found[], number] = [[], 0];
  for await (const cursors of opened) {
    // The bands of a span take turns, commit by commit.
    const queue = new TinyQueue(cursors.filter(hasMore), (a, b) => compare(nextOf(a), nextOf(b)));
    let last: Found | undefined;
    for (let cursor = queue.pop(); cursor; cursor = queue.pop()) {
      const found = cursor.found.pop() as Found;
      if (!hasMore(cursor) && cursor.next) await topUp(cursors);
      if (hasMore(cursor)) queue.push(cursor);
      // Rows overlap where two writes cut a commit in different places.
      if (last && compare(found, last) <= 0) continue;
      last = found;
      page.push(found);
      bytes += found[1]?.bytes ?? 0;
      if (page.length < PAGE_RECORDS && bytes < PAGE_BYTES) continue;
      yield* completed(session, page);
      [page, bytes] = [[], 0];
    }
  }
  yield* completed(session, page);
}

/** The server picks the rows, in one bounded partition at a time. */
async function cursorsOf(
  session: Session,
  { volume, partitions }: Span,
  selection: Selection,
): Promise<Cursor[]> {
  const { fromBatch = 0, toBatch = Number.MAX_SAFE_INTEGER, brief } = selection;
  const subjects = subjectsAsked(selection);
  const query = `SELECT "batch", details${brief ? '' : ', contents, large'}
    FROM ${session.table('records')} WHERE partition = ? AND "batch" >= ? AND "batch" <= ?
    ${subjects.map(() => 'AND subjects CONTAINS ?').join(' ')} ALLOW FILTERING`;
  const batches = [fromBatch, Math.min(toBatch, Number.MAX_SAFE_INTEGER)].map(BigInt);
  const fetchSize = Math.max(2, Math.floor(FETCH_ROWS / partitions.length));
  const isAsked = ([record]: Found): boolean => subjects.every((each) => subjectsOf(record).includes(each));
  const cursors = partitions.map((partition) => ({
    found: [],
    select: (row: Row) => foundIn(volume, partition, row).filter(isAsked),
    next: () => session.page(query, [partition, ...batches, ...subjects], fetchSize),
  }));
  await topUp(cursors);
  return cursors;
}

/** The bands of a span run low together, so they are fetched together. */
async function topUp(cursors: readonly Cursor[]): Promise<void> {
  await inParallel(cursors, async (cursor) => {
    while (cursor.next && cursor.found.length <= BAND_INDEXES) {
      const { rows, next } = await cursor.next();
      [cursor.found, cursor.next] = [rows.flatMap(cursor.select).reverse().concat(cursor.found), next];
    }
  });
}

function hasMore({ found }: Cursor): boolean {
  return found.length > 0;
}

function nextOf({ found }: Cursor): Found {
  return found[found.length - 1];
}

function compare([a]: Found, [b]: Found): number {
  return a.batch - b.batch || a.index - b.index;
}

/** A large record whose content is not all there has not been written yet, and is left out. */
async function* completed(session: Session, found: readonly Found[]): AsyncIterable<ArchiveRecord[]> {
  const query = `SELECT bytes FROM ${session.table('large')} WHERE record = ?`;
  const whole = await inParallel(found, async ([record, large]) => {
    if (!large) return record;
    const content = largeContentOf(await session.run(query, large.key), large.bytes);
    return content && { ...record, ...content };
  });
  const page = whole.filter((record) => record !== undefined);
  if (page.length > 0) yield page;
}
