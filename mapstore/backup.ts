import { randomUUID } from 'node:crypto';
import { checkBackupFile, type Page, readBackupFile, writeBackupFile } from './backup-file.ts';
import { outboxRow, packr } from './batch-statements.ts';
import { type Database, type Dialect, once, type Row, type Statement } from './database.ts';
import { FORMAT, formatOf, migrate } from './migrations.ts';
import { openDatabase } from './open.ts';
import { type OutboxRecord, StoreError } from './store.ts';
import { ENTRIES, HEAD, OUTBOX, TABLES } from './tables.ts';

export interface Copied {
  readonly stream: string;
  readonly batch: number;
}

/** How a restored store begins its new stream. */
export interface Opening {
  /** Each value of this map is announced as one of the first changes. */
  readonly map: string;
  announce(value: unknown, stream: string, seq: number): OutboxRecord;
  renumber(deadLetter: string, stream: string, seq: number): OutboxRecord;
}

/** Writes one moment of a store to a file. It changes nothing, and its service may be running. */
export async function backUpStore(url: string, path: string, network?: string): Promise<Copied> {
  const database = await openDatabase(url, { network, readonly: true });
  let head: Row = [];

  async function* pages(): AsyncIterable<Page> {
    const queries = TABLES.map((table) => {
      const columns = table.columns.map((column, index) =>
        database.dialect.select(column, table.types[index]),
      );
      // A restore begins a new stream, so it has no use for the changes of this one.
      const which = table === OUTBOX ? "WHERE channel = 'dead-letters' ORDER BY seq" : '';
      return `SELECT ${columns} FROM ${table.name} ${which}`;
    });
    for await (const [index, rows] of database.snapshot(queries)) {
      if (TABLES[index] === HEAD) [head] = rows;
      yield [TABLES[index].name, rows];
    }
  }

  try {
    const format = await formatOf(database);
    if (!(await holdsData(database))) throw noStore();
    if (format < FORMAT) throw new StoreError('data', 'the store is older: use the Omloop that wrote it');
    await writeBackupFile(path, pages());
    return { stream: head[0] as string, batch: head[2] as number };
  } finally {
    await database.close();
  }
}

/** Fills an empty store from a file, in one transaction, and gives it a new stream. */
export async function restoreStore(
  url: string,
  path: string,
  opening: Opening,
  network?: string,
): Promise<Copied> {
  await checkBackupFile(path);
  const database = await openDatabase(url, { network });
  const copied = { stream: randomUUID(), batch: 0 };
  try {
    if (await holdsData(database)) throw notEmpty();
    await migrate(database);
    await database.load(restoring(readBackupFile(path), database.dialect, opening, copied));
    return copied;
  } catch (error) {
    const { kind, message } = error as StoreError;
    if (kind !== 'in-doubt') throw error;
    throw new StoreError(kind, `${message}. Restore again: if that finds data, this one went through.`);
  } finally {
    await database.close();
  }
}

const notEmpty = (): StoreError =>
  new StoreError('data', 'the store already holds data; restore into a new file, database or schema');

export const noStore = (): StoreError =>
  new StoreError('data', 'that database holds no Omloop store, or only networks that --network must name');

export async function holdsData(database: Database): Promise<boolean> {
  const used = 'SELECT 1 FROM omloop_head WHERE batch > 0';
  return (await formatOf(database)) > 0 && (await database.read(used)).length > 0;
}

async function* restoring(
  pages: AsyncIterable<Page>,
  dialect: Dialect,
  opening: Opening,
  copied: { stream: string; batch: number },
): AsyncIterable<Statement[]> {
  const { stream } = copied;
  const changes: OutboxRecord[] = [];
  let deadLetters = 0;
  let newest = 0;

  // A service that has started on this store meanwhile either stops us or is fenced.
  const claim = once('UPDATE omloop_head SET stream = ?, epoch = epoch + 1 WHERE batch = 0', stream);
  yield [{ ...claim, fence: true }];
  for await (const [name, rows] of pages) {
    const table = TABLES.find((each) => each.name === name);
    if (!table) throw new StoreError('data', 'the backup holds a table that this Omloop does not know');
    const age = table.columns.indexOf('stored_at');
    if (age >= 0) newest = Math.max(newest, ...rows.map((row) => row[age] as number));
    if (table === ENTRIES) {
      for (const [, , body] of rows.filter(([map]) => map === opening.map))
        changes.push(opening.announce(packr.unpack(body as Uint8Array), stream, changes.length + 1));
    }
    const renumber = ([, , storedAt, , body]: Row): Row =>
      outboxRow('dead-letters', opening.renumber(body as string, stream, ++deadLetters), storedAt as number);
    if (table === HEAD) copied.batch = rows[0][2] as number;
    else yield dialect.insert(table, table === OUTBOX ? rows.map(renumber) : rows);
  }
  const announced = changes.map((change) => outboxRow('conflicts', change, newest));
  const finish = 'UPDATE omloop_head SET batch = ?, conflicts_written = ?, dead_letters_written = ?';
  yield [...dialect.insert(OUTBOX, announced), once(finish, copied.batch, changes.length, deadLetters)];
}
