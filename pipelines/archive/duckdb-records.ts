// Archive records as rows of DuckDB.

import {
  BIGINT,
  BLOB,
  BOOLEAN,
  blobValue,
  DATE,
  DOUBLE,
  type DuckDBBlobValue,
  type DuckDBConnection,
  DuckDBDataChunk,
  type DuckDBListValue,
  type DuckDBTimestampTZValue,
  type DuckDBType,
  type DuckDBValue,
  dateValue,
  INTEGER,
  LIST,
  listValue,
  TIMESTAMPTZ,
  timestampTZValue,
  VARCHAR,
} from '@duckdb/node-api';
import { DAY } from '../../domain/time.ts';
import { withFacets } from './duckdb-facets.ts';
import { quoted } from './parquet-files.ts';
import type { ArchiveRecord } from './record.ts';

interface Column {
  readonly type: DuckDBType;
  to?(value: never): DuckDBValue;
  from?(value: never): unknown;
}

const TEXT: Column = { type: VARCHAR };
const TEXTS: Column = { type: LIST(VARCHAR), to: listValue, from: ({ items }: DuckDBListValue) => items };

const COLUMNS: Readonly<Record<keyof ArchiveRecord, Column>> = {
  day: { type: DATE, to: (day: string) => dateValue(Date.parse(day) / 1000 / DAY), from: String },
  kind: TEXT,
  stream: TEXT,
  batch: { type: BIGINT, to: BigInt, from: Number },
  index: { type: INTEGER },
  time: {
    type: TIMESTAMPTZ,
    to: (time: number) => timestampTZValue(BigInt(Math.round(1000 * time)) * 1000n),
    from: ({ micros }: DuckDBTimestampTZValue) => Number(micros / 1000n) / 1000,
  },
  site: TEXT,
  source: TEXT,
  origin: TEXT,
  type: TEXT,
  status: TEXT,
  reason: TEXT,
  trips: TEXTS,
  units: TEXTS,
  conflict: TEXT,
  severity: TEXT,
  line: TEXT,
  station: TEXT,
  unitType: TEXT,
  cause: TEXT,
  seconds: { type: DOUBLE },
  body: TEXT,
  raw: { type: BLOB, to: blobValue, from: ({ bytes }: DuckDBBlobValue) => bytes },
  more: { type: BOOLEAN },
};

export const FIELDS = Object.keys(COLUMNS) as readonly (keyof ArchiveRecord)[];

/** A file is one row group, and so has one dictionary for each column. */
const PARQUET_FORMAT = 'FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 262144, USE_TMP_FILE false';

/** DuckDB's vector size. */
const CHUNK_ROWS = 2048;

let tables = 0;

export function columnOf(field: keyof ArchiveRecord): string {
  return `"${field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}"`;
}

/** Makes an empty table with the columns of the archive's files, in place of any of that name. */
export async function createRecordTable(
  connection: DuckDBConnection,
  table: string,
  fields = FIELDS,
): Promise<void> {
  const columns = fields.map((field) => `${columnOf(field)} ${COLUMNS[field].type}`);
  await connection.run(`CREATE OR REPLACE TABLE ${table} (${columns})`);
}

/** Adds to a table that {@link createRecordTable} made. */
export async function appendRecords(
  connection: DuckDBConnection,
  table: string,
  records: readonly ArchiveRecord[],
  fields = FIELDS,
): Promise<void> {
  using appender = await connection.createAppender(table);
  const chunk = DuckDBDataChunk.create(fields.map((field) => COLUMNS[field].type));
  for (let first = 0; first < records.length; first += CHUNK_ROWS) {
    const rows = records.slice(first, first + CHUNK_ROWS);
    chunk.setColumns(fields.map((field) => rows.map(cellOf(field))));
    appender.appendDataChunk(chunk);
    chunk.reset();
  }
}

/** Writes one record or more as a file. Each value costs a call into DuckDB, so one that all share is passed once. */
export async function copyRecords(
  connection: DuckDBConnection,
  records: readonly ArchiveRecord[],
  path: string,
): Promise<void> {
  const [first] = records;
  const shared = FIELDS.filter(
    (field) => field !== 'index' && records.every((each) => each[field] === first[field]),
  );
  const varying = FIELDS.filter((field) => !shared.includes(field));
  const columns = FIELDS.map((field) =>
    shared.includes(field) ? `?::${COLUMNS[field].type} AS ${columnOf(field)}` : columnOf(field),
  );
  const table = `records_${tables++}`;
  await createRecordTable(connection, table, varying);
  try {
    await appendRecords(connection, table, records, varying);
    await connection.run(
      copyOf(withFacets(`SELECT ${columns} FROM ${table}`), path),
      shared.map((field) => cellOf(field)(first)),
      shared.map((field) => COLUMNS[field].type),
    );
  } finally {
    await connection.run(`DROP TABLE ${table}`);
  }
}

/** The statement that writes a query's rows as a file of the archive. */
export function copyOf(query: string, path: string): string {
  return `COPY (${query}) TO ${quoted(path)} (${PARQUET_FORMAT})`;
}

function cellOf(field: keyof ArchiveRecord): (record: ArchiveRecord) => DuckDBValue {
  const { to } = COLUMNS[field];
  return (record) => {
    const value = record[field] ?? null;
    return to && value !== null ? to(value as never) : (value as DuckDBValue);
  };
}

/** The rows of a chunk that has the columns of those fields. */
export function recordsOfChunk(
  chunk: DuckDBDataChunk,
  fields: readonly (keyof ArchiveRecord)[],
): ArchiveRecord[] {
  const records = Array.from({ length: chunk.rowCount }, (): Record<string, unknown> => ({}));
  for (const [column, field] of fields.entries()) {
    const { from } = COLUMNS[field];
    chunk.visitColumnValues(column, (value, row) => {
      if (value !== null) records[row][field] = from ? from(value as never) : value;
    });
  }
  return records as unknown as ArchiveRecord[];
}
