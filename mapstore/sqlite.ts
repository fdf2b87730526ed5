import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import {
  type Database,
  type Dialect,
  deleteByKey,
  onConflictUpdate,
  type Row,
  SNAPSHOT_PAGE_ROWS,
  type SqlValue,
  type Statement,
} from './database.ts';
import { fenced, StoreError } from './store.ts';
import type { Table } from './tables.ts';

/** SQLite waits for a lock on the thread that also answers readers, so it must not wait long. */
const BUSY_MILLISECONDS = 50;

/** The last process to close a file holds it alone for a moment. */
const OPEN_MILLISECONDS = 5000;

/** The `owner` is the one service. The others open beside it, and a `reader` makes no store where there is none. */
export type Role = 'owner' | 'writer' | 'reader';

/** How long a write goes on trying for the lock, with the thread free in between. The owner outwaits a short transaction. */
const PATIENCE_MILLISECONDS: Record<Role, number> = { owner: 1000, writer: 30_000, reader: 0 };

const MAX_PREPARED = 100;

const insert = ({ name, columns }: Table): string =>
  `INSERT INTO ${name} (${columns}) VALUES (${columns.map(() => '?')})`;

const SQLITE: Dialect = {
  types: {
    word: 'TEXT',
    name: 'TEXT',
    integer: 'INTEGER',
    real: 'REAL',
    date: 'TEXT',
    time: 'TEXT',
    text: 'TEXT',
    bytes: 'BLOB',
  },
  now: "CAST(1000 * unixepoch('subsec') AS INTEGER)",
  findTable: (name) => `SELECT 1 FROM sqlite_master WHERE name = '${name}'`,
  create: (sql) => sql,
  insert: (table, rows) => [{ sql: insert(table), rows }],
  upsert: (table, rows) => [{ sql: `${insert(table)} ${onConflictUpdate(table)}`, rows }],
  remove: (table, rows) => [{ sql: deleteByKey(table), rows }],
  select: (column) => column,
  limit: (rows) => `LIMIT ${rows}`,
};

export class SqliteDatabase implements Database {
  readonly dialect = SQLITE;
  readonly isServer: boolean = false;
  readonly #lock: Sqlite.Database | undefined;
  readonly #role: Role;
  readonly #connection: Sqlite.Database;
  readonly #prepared = new Map<string, Sqlite.Statement<[readonly unknown[]]>>();

  constructor(path: string, role: Role = 'owner') {
    this.#role = role;
    this.#lock = role === 'owner' ? lock(path) : undefined;
    try {
      this.#connection = connect(path, role);
      if (role === 'reader') return;
      this.#connection.pragma('journal_mode = WAL');
      // In WAL mode the driver's default is NORMAL, which can lose commits when the power fails.
      this.#connection.pragma('synchronous = FULL');
      // The same pages are written again and again, so a longer log saves most of the copying back.
      this.#connection.pragma('wal_autocheckpoint = 8000');
      // In KiB. The driver's 16 MB would fill with journal pages that are never read again.
      this.#connection.pragma('cache_size = -6000');
      this.#connection.pragma(`busy_timeout = ${BUSY_MILLISECONDS}`);
    } catch (error) {
      this.#lock?.close();
      throw new StoreError('unavailable', `cannot open ${path}: ${(error as Error).message}`, error);
    }
  }

  /** Never yields once it has begun, so that no reader on this connection sees half of it. */
  write(statements: readonly Statement[]): Promise<void> {
    return this.#whenFree(() => {
      try {
        this.#run('BEGIN IMMEDIATE', []);
        this.#runAll(statements);
        this.#run('COMMIT', []);
      } catch (error) {
        throw this.#rollBack(error);
      }
    });
  }

  change(sql: string, values: Row = []): Promise<number> {
    return this.#whenFree(() => this.#run(sql, values));
  }

  async load(steps: AsyncIterable<readonly Statement[]>): Promise<void> {
    try {
      this.#run('BEGIN IMMEDIATE', []);
      for await (const statements of steps) this.#runAll(statements);
      this.#run('COMMIT', []);
    } catch (error) {
      throw this.#rollBack(error);
    }
  }

  async *snapshot(queries: readonly string[]): AsyncIterable<[number, SqlValue[][]]> {
    try {
      this.#run('BEGIN', []);
      for (const [index, query] of queries.entries()) {
        const page: SqlValue[][] = [];
        for (const row of this.#prepare(query).raw().iterate([])) {
          if (page.push(row as SqlValue[]) === SNAPSHOT_PAGE_ROWS) yield [index, page.splice(0)];
        }
        if (page.length > 0) yield [index, page];
      }
    } catch (error) {
      throw classify(error);
    } finally {
      if (this.#connection.inTransaction) this.#run('ROLLBACK', []);
    }
  }

  async read<Result extends SqlValue[]>(sql: string, values: Row = []): Promise<Result[]> {
    try {
      return this.#prepare(sql).raw().all(values) as Result[];
    } catch (error) {
      throw classify(error);
    }
  }

  async close(): Promise<void> {
    this.#connection.close();
    this.#lock?.close();
  }

  async #whenFree<Result>(work: () => Result): Promise<Result> {
    const deadline = performance.now() + PATIENCE_MILLISECONDS[this.#role];
    for (; ; await setTimeout(BUSY_MILLISECONDS)) {
      try {
        return work();
      } catch (error) {
        const failure = classify(error);
        if (!isBusy(failure.cause) || performance.now() >= deadline) throw failure;
      }
    }
  }

  #runAll(statements: readonly Statement[]): void {
    for (const { sql, rows, fence } of statements) {
      for (const row of rows) if (this.#run(sql, row) === 0 && fence) throw fenced();
    }
  }

  #rollBack(error: unknown): StoreError {
    if (this.#connection.inTransaction) this.#run('ROLLBACK', []);
    return classify(error);
  }

  #run(sql: string, values: readonly unknown[]): number {
    return this.#prepare(sql).run(values).changes;
  }

  #prepare(sql: string): Sqlite.Statement<[readonly unknown[]]> {
    let statement = this.#prepared.get(sql);
    if (!statement) {
      if (this.#prepared.size >= MAX_PREPARED) this.#prepared.clear();
      statement = this.#connection.prepare<[readonly unknown[]]>(sql);
      this.#prepared.set(sql, statement);
    }
    return statement;
  }
}

function connect(path: string, role: Role): Sqlite.Database {
  if (role !== 'reader') mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return new Sqlite(path, { readonly: role === 'reader', timeout: OPEN_MILLISECONDS });
}

const isBusy = (error: unknown): boolean =>
  (error as NodeJS.ErrnoException | undefined)?.code?.startsWith('SQLITE_BUSY') ?? false;

/** Keeps a second service out while reporting tools can still read. The system frees it when we die. */
function lock(path: string): Sqlite.Database {
  let holder: Sqlite.Database | undefined;
  try {
    holder = connect(`${path}.lock`, 'owner');
    holder.pragma(`busy_timeout = ${BUSY_MILLISECONDS}`);
    return holder.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    holder?.close();
    if (isBusy(error))
      throw new StoreError(
        'fenced',
        `${path} is in use by another Omloop service, and SQLite cannot be shared: a cluster needs PostgreSQL or Oracle`,
      );
    throw new StoreError('unavailable', `cannot open ${path}: ${(error as Error).message}`, error);
  }
}

function classify(error: unknown): StoreError {
  if (error instanceof StoreError) return error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  if (/^SQLITE_(CONSTRAINT|TOOBIG|MISMATCH)/.test(code)) return new StoreError('data', message, error);
  return new StoreError(code.startsWith('SQLITE_IOERR') ? 'in-doubt' : 'unavailable', message, error);
}
