import type { DuckDBConnection } from '@duckdb/node-api';
import type { Archive } from '../archive/archive.ts';
import { appendRecords, createRecordTable } from '../archive/duckdb.ts';
import { currentFiles, overFiles, scanOf } from '../archive/parquet-files.ts';
import type { RecordKind } from '../archive/record.ts';

/** Does work on the records of a day and kind, which it names after FROM. The work may be done again. */
export type Source = <Result>(
  day: string,
  kind: RecordKind,
  work: (records: string) => Promise<Result>,
) => Promise<Result>;

const TABLE = 'records';

/** All that a report reads. */
const FIELDS = [
  'stream',
  'batch',
  'time',
  'type',
  'status',
  'line',
  'station',
  'unitType',
  'cause',
  'seconds',
] as const;

/** Reads the Parquet files in a network's folder where they lie. */
export function filesSource(connection: DuckDBConnection, folder: string): Source {
  return (day, kind, work) =>
    overFiles(
      () => currentFiles(folder, day, kind),
      async (files) => {
        if (files.length > 0) return work(scanOf(files));
        await createRecordTable(connection, TABLE, FIELDS);
        return work(TABLE);
      },
    );
}

/** Copies from any archive, a page at a time, into a table that goes to disk beyond DuckDB's memory limit. */
export function copyingSource(connection: DuckDBConnection, archive: Archive): Source {
  return async (day, kind, work) => {
    await createRecordTable(connection, TABLE, FIELDS);
    for await (const page of archive.read({ day, kind, brief: true }))
      await appendRecords(connection, TABLE, page, FIELDS);
    return work(TABLE);
  };
}
