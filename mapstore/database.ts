import type { ColumnType, Table } from './tables.ts';

export type SqlValue = string | number | Uint8Array | null;
export type Row = readonly SqlValue[];

/** SQL with `?` for each value, to be run once for each row. */
export interface Statement {
  readonly sql: string;
  readonly rows: readonly (readonly (SqlValue | Row)[])[];
  /** If it changes no row, the whole transaction fails as `fenced`. */
  readonly fence?: boolean;
}

/** What differs in the SQL of the back ends. */
export interface Dialect {
  readonly types: Readonly<Record<ColumnType, string>>;
  /** The server's clock, in milliseconds since 1970. */
  readonly now: string;
  /** A query that gives a row if a table exists. */
  findTable(name: string): string;
  /** A query that ends the transactions that hold the head, if a condition holds. Not every server lets us. */
  evict?(condition: string): string;
  /** Makes a CREATE safe to run again, where it would outlast a transaction that fails. */
  create(sql: string): string;
  insert(table: Table, rows: readonly Row[]): Statement[];
  /** No two of the rows may have the same key. */
  upsert(table: Table, rows: readonly Row[]): Statement[];
  remove(table: Table, keys: readonly Row[]): Statement[];
  /** The expression that reads a column in the form that `insert` takes. */
  select(column: string, type: ColumnType): string;
  /** The clause that ends a query after so many rows. */
  limit(rows: number): string;
}

/** One back end. All that they share is in `SqlStore`. Failures are `StoreError`s. */
export interface Database {
  readonly dialect: Dialect;
  /** Whether several nodes can use it at once. */
  readonly isServer: boolean;
  /** Runs the statements as one transaction. */
  write(statements: readonly Statement[]): Promise<void>;
  /**
   * One statement that the server commits by itself, so that a frozen process holds no lock. It must be safe to
   * repeat. Gives the number of rows changed.
   */
  change(sql: string, values?: Row): Promise<number>;
  /** One transaction that is too large for memory. Nothing else may use the database meanwhile. */
  load(steps: AsyncIterable<readonly Statement[]>): Promise<void>;
  read<Result extends SqlValue[]>(sql: string, values?: Row): Promise<Result[]>;
  /** The rows of each query, page by page, all as of one moment. It holds up no writer. */
  snapshot(queries: readonly string[]): AsyncIterable<[query: number, rows: SqlValue[][]]>;
  close(): Promise<void>;
}

/** Few, since one row can be close to a megabyte. */
export const SNAPSHOT_PAGE_ROWS = 100;

export const once = (sql: string, ...values: Row): Statement => ({ sql, rows: [values] });

export const deleteByKey = ({ name, keys }: Table): string =>
  `DELETE FROM ${name} WHERE ${keys.map((key) => `${key} = ?`).join(' AND ')}`;

export function onConflictUpdate({ keys, columns }: Table): string {
  const updates = columns.slice(keys.length).map((column) => `${column} = excluded.${column}`);
  return `ON CONFLICT (${keys}) DO UPDATE SET ${updates}`;
}

/** Replaces each `?` by a sign and its number. */
export function numbered(sql: string, sign: string): string {
  let count = 0;
  return sql.replaceAll('?', () => `${sign}${++count}`);
}

const SLICE_ROWS = 2000;
const SLICE_BYTES = 4 * 2 ** 20;

/** Bounds what one call to a server carries, so that its deadline holds for a batch of any size. */
export function slices(rows: readonly Row[]): Row[][] {
  const all: Row[][] = [];
  let bytes = 0;
  for (const row of rows) {
    if (all.length === 0 || bytes >= SLICE_BYTES || all[all.length - 1].length >= SLICE_ROWS) {
      all.push([]);
      bytes = 0;
    }
    all[all.length - 1].push(row);
    for (const value of row) bytes += typeof value === 'number' ? 8 : (value?.length ?? 0);
  }
  return all;
}
