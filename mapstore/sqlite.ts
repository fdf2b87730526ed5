import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type Sqlite from 'better-sqlite3';
import type { Database, SqlValue, Statement } from './database.ts';
import { StoreError } from './store.ts';

/** Version 13 needs no install script but crashes on Node 20, where 12 takes its place. */
const DRIVER = Number.parseInt(process.versions.node, 10) >= 22 ? 'better-sqlite3' : 'better-sqlite3-12';

/** SQLite waits for a lock on the thread that also answers readers, so it must not wait long. */
const BUSY_MILLISECONDS = 50;

const MAX_PREPARED = 100;

export class SqliteDatabase implements Database {
  readonly types = { name: 'TEXT', integer: 'INTEGER', text: 'TEXT', bytes: 'BLOB' };
  readonly #lock: Sqlite.Database;
  readonly #connection: Sqlite.Database;
  readonly #prepared = new Map<string, Sqlite.Statement<[readonly SqlValue[]]>>();

  constructor(path: string) {
    this.#lock = lock(path);
    try {
      this.#connection = connect(path);
      this.#connection.pragma('journal_mode = WAL');
      // In WAL mode the driver's default is NORMAL, which can lose commits when the power fails.
      this.#connection.pragma('synchronous = FULL');
      // The same pages are written again and again, so a longer log saves most of the copying back.
      this.#connection.pragma('wal_autocheckpoint = 8000');
    } catch (error) {
      this.#lock.close();
      throw new StoreError('unavailable', `cannot open ${path}: ${(error as Error).message}`, error);
    }
  }

  upsert(table: string, keys: readonly string[], columns: readonly string[]): string {
    const all = [...keys, ...columns];
    return `INSERT INTO ${table} (${all}) VALUES (${all.map(() => '?')})
      ON CONFLICT (${keys}) DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`)}`;
  }

  limit(rows: number): string {
    return `LIMIT ${rows}`;
  }

  async write(statements: readonly Statement[]): Promise<void> {
    try {
      this.#run('BEGIN IMMEDIATE', []);
      for (const { sql, rows, fence } of statements) {
        for (const row of rows) {
          if (this.#run(sql, row) === 0 && fence)
            throw new StoreError('fenced', 'another process has the store');
        }
      }
      this.#run('COMMIT', []);
    } catch (error) {
      if (this.#connection.inTransaction) this.#run('ROLLBACK', []);
      throw classify(error);
    }
  }

  async read<Row extends SqlValue[]>(sql: string, values: readonly SqlValue[] = []): Promise<Row[]> {
    try {
      return this.#prepare(sql).raw().all(values) as Row[];
    } catch (error) {
      throw classify(error);
    }
  }

  async close(): Promise<void> {
    this.#connection.close();
    this.#lock.close();
  }

  #run(sql: string, values: readonly SqlValue[]): number {
    return this.#prepare(sql).run(values).changes;
  }

  #prepare(sql: string): Sqlite.Statement<[readonly SqlValue[]]> {
    let statement = this.#prepared.get(sql);
    if (!statement) {
      if (this.#prepared.size >= MAX_PREPARED) this.#prepared.clear();
      statement = this.#connection.prepare<[readonly SqlValue[]]>(sql);
      this.#prepared.set(sql, statement);
    }
    return statement;
  }
}

function connect(path: string): Sqlite.Database {
  const Driver: typeof Sqlite = createRequire(import.meta.url)(DRIVER);
  return new Driver(path, { timeout: BUSY_MILLISECONDS });
}

/** Keeps a second service out while reporting tools can still read. The system frees it when we die. */
function lock(path: string): Sqlite.Database {
  let holder: Sqlite.Database | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    holder = connect(`${path}.lock`);
    return holder.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    holder?.close();
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'SQLITE_BUSY') throw new StoreError('fenced', `${path} is in use by another Omloop service`);
    const unbuilt = code === 'MODULE_NOT_FOUND' || message.includes('bindings file');
    const reason = unbuilt
      ? `${DRIVER} is not installed or not built; on Node 20 it needs its install script`
      : message;
    throw new StoreError('unavailable', `cannot open ${path}: ${reason}`, error);
  }
}

function classify(error: unknown): StoreError {
  if (error instanceof StoreError) return error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  if (/^SQLITE_(CONSTRAINT|TOOBIG|MISMATCH)/.test(code)) return new StoreError('data', message, error);
  return new StoreError(code.startsWith('SQLITE_IOERR') ? 'in-doubt' : 'unavailable', message, error);
}
