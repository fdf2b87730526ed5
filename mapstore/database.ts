export type SqlValue = string | number | Uint8Array | null;

/** SQL with `?` for each value, to be run once for each row. */
export interface Statement {
  readonly sql: string;
  readonly rows: readonly (readonly SqlValue[])[];
  /** If it changes no row, the whole transaction fails as `fenced`. */
  readonly fence?: boolean;
}

/** What differs between SQL back ends. All else is in `SqlStore`. Failures are `StoreError`s. */
export interface Database {
  /** The column types, by what they hold. */
  readonly types: Readonly<Record<'name' | 'integer' | 'text' | 'bytes', string>>;
  /** SQL that inserts a row, or updates its `columns`. Its values are the keys, then the columns. */
  upsert(table: string, keys: readonly string[], columns: readonly string[]): string;
  /** The clause that ends a query after so many rows. */
  limit(rows: number): string;
  /** Runs the statements as one transaction. */
  write(statements: readonly Statement[]): Promise<void>;
  read<Row extends SqlValue[]>(sql: string, values?: readonly SqlValue[]): Promise<Row[]>;
  close(): Promise<void>;
}
