import { type Dialect, onConflictUpdate, type Row, type Statement, slices } from './database.ts';
import type { ColumnType, Table } from './tables.ts';

const VALUE_TYPES: Dialect['types'] = {
  word: 'text',
  name: 'text',
  integer: 'bigint',
  real: 'double precision',
  date: 'date',
  time: 'timestamptz',
  text: 'text',
  bytes: 'bytea',
};

const unnest = (types: readonly ColumnType[]): string =>
  `SELECT * FROM unnest(${types.map((type) => `?::${VALUE_TYPES[type]}[]`)})`;

const insert = ({ name, columns, types }: Table): string =>
  `INSERT INTO ${name} (${columns}) ${unnest(types)}`;

/** Each column travels as one array. */
const byColumn = (sql: string, rows: readonly Row[]): Statement[] =>
  slices(rows).map((slice) => ({
    sql,
    rows: [slice[0].map((_, column) => slice.map((row) => row[column]))],
  }));

/** Ends those of our own sessions that have written to certain tables, and are waiting for their client. */
export const endWriters = (tables: string): string =>
  `SELECT pg_terminate_backend(pid) FROM pg_stat_activity JOIN pg_locks USING (pid)
    WHERE datname = current_database() AND usename = current_user AND application_name = 'omloop'
    AND ${tables} AND mode = 'RowExclusiveLock' AND wait_event = 'ClientRead'`;

export const POSTGRES: Dialect = {
  types: { ...VALUE_TYPES, word: 'text COLLATE "C"', name: 'text COLLATE "C"' },
  now: '(1000 * extract(epoch FROM clock_timestamp()))::bigint',
  // Unlike to_regclass, this sees a table that another service has just made.
  findTable: (name) =>
    `SELECT 1 FROM pg_tables WHERE tablename = '${name}' AND schemaname = ANY (current_schemas(false))`,
  evict: (condition) => `${endWriters("relation = to_regclass('omloop_head')")} AND ${condition}`,
  create: (sql) => sql,
  insert: (table, rows) => byColumn(insert(table), rows),
  upsert: (table, rows) => byColumn(`${insert(table)} ${onConflictUpdate(table)}`, rows),
  remove: ({ name, keys, types }, rows) =>
    byColumn(`DELETE FROM ${name} WHERE (${keys}) IN (${unnest(types.slice(0, keys.length))})`, rows),
  select(column, type) {
    if (type === 'time') return `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')`;
    return type === 'date' ? `to_char(${column}, 'YYYY-MM-DD')` : column;
  },
  limit: (rows) => `LIMIT ${rows}`,
};
