import type { DuckDBConnection } from '@duckdb/node-api';
import type { Archive } from '../archive/archive.ts';
import { appendRecords, createRecordTable } from '../archive/duckdb.ts';
import { withFacets } from '../archive/duckdb-facets.ts';
import { currentFiles, overFiles, scanOf } from '../archive/parquet-files.ts';
import type { ArchiveRecord, RecordKind } from '../archive/record.ts';

/** Does work on each part of the records of a day and kind, which it names after FROM. Work that fails may be done again. */
export type Source = <Result>(
  connection: DuckDBConnection,
  day: string,
  kind: RecordKind,
  work: (records: string) => Promise<Result>,
) => AsyncIterable<Result>;

const PART_ROWS = 100_000;

/** All that a report reads. */
const FIELDS = [
  'stream',
  'batch',
  'time',
  'type',
  'status',
  'reason',
  'line',
  'station',
  'unitType',
  'cause',
  'seconds',
  'more',
] as const;

/** Reads the Parquet files in a network's folder where they lie, as one part. */
export function filesSource(folder: string): Source {
  return async function* (_, day, kind, work) {
    yield* await overFiles(
      () => currentFiles(folder, day, kind),
      async (files) => (files.length > 0 ? [await work(scanOf(files))] : []),
    );
  };
}

/** Copies from any archive into a table, a part at a time. */
export function copyingSource(archive: Archive): Source {
  return async function* (connection, day, kind, work) {
    const table = `${kind}_records`;
    for await (const records of inParts(archive.read({ day, kind, brief: true }))) {
      await createRecordTable(connection, table, FIELDS);
      await appendRecords(connection, table, records, FIELDS);
      yield work(`(${withFacets(`FROM ${table}`)})`);
    }
  };
}

async function* inParts(pages: AsyncIterable<ArchiveRecord[]>): AsyncIterable<ArchiveRecord[]> {
  const part: ArchiveRecord[] = [];
  for await (const page of pages)
    for (const record of page) if (part.push(record) === PART_ROWS) yield part.splice(0);
  if (part.length > 0) yield part;
}
