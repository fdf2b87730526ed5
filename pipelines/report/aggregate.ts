import type { DuckDBConnection } from '@duckdb/node-api';
import type { Archive } from '../archive/archive.ts';
import { openDuckDb } from '../archive/duckdb.ts';
import type { RecordKind } from '../archive/record.ts';
import { commitsSql, QUERIES, type Query } from './queries.ts';
import { type DayReport, type ReportRow, SECTIONS, type Section } from './report.ts';
import { copyingSource, filesSource, type Source } from './source.ts';
import { findCuts, standsSql } from './undone.ts';

/** The report on each of some days, which come in order. `folder` is where the archive's files are, if it has files. */
export async function* aggregate(
  archive: Archive,
  folder: string | undefined,
  days: readonly string[],
): AsyncIterable<DayReport> {
  await using duckDb = await openDuckDb();
  const { connection } = duckDb;
  // A file never changes, and is read more than once.
  await connection.run('SET parquet_metadata_cache = true');
  const source = folder ? filesSource(connection, folder) : copyingSource(connection, archive);
  const archived = await archive.days();
  const lastBatches = new Map<string, number>();
  for (const day of days.filter((each) => archived.includes(each))) {
    const rows = await source(day, 'commit', (records) =>
      rowsOf(connection, `SELECT stream, max(batch) FROM ${records} GROUP BY ALL`, {
        dimensions: ['stream'],
        measures: ['batch'],
      }),
    );
    for (const [stream, batch] of rows as [string, number][])
      lastBatches.set(stream, Math.max(batch, lastBatches.get(stream) ?? 0));
  }
  const stands = standsSql(await findCuts(archive, lastBatches, archived, days[days.length - 1]));
  for (const day of days) {
    const counted = await countDay(connection, source, day, stands);
    const isEmpty = !counted.coverage && !counted.undone && Object.values(counted.rows).flat().length === 0;
    const isOver = archived.some((each) => each > day);
    yield { day, state: isEmpty ? 'empty' : isOver ? 'over' : 'running', ...counted };
  }
}

async function countDay(
  connection: DuckDBConnection,
  source: Source,
  day: string,
  stands: string,
): Promise<Omit<DayReport, 'day' | 'state'>> {
  const [[first, last, hours, undone]] = (await source(day, 'commit', (records) =>
    rowsOf(connection, commitsSql(records, stands), { measures: ['first', 'last', 'hours', 'undone'] }),
  )) as number[][];
  const rows = {} as Record<Section, ReportRow[]>;
  for (const [kind, queries] of Object.entries(QUERIES)) {
    await source(day, kind as RecordKind, async (records) => {
      const standing = `(FROM ${records} WHERE ${stands})`;
      for (const [section, query] of Object.entries(queries) as [Section, Query][])
        rows[section] = await rowsOf(connection, query(standing), SECTIONS[section]);
    });
  }
  return { ...(hours > 0 && { coverage: { first, last, hours } }), undone, rows };
}

/** In order. A sum has 128 bits in DuckDB, which is slow to read. */
async function rowsOf(
  connection: DuckDBConnection,
  sql: string,
  { dimensions = [], measures }: { dimensions?: readonly string[]; measures: readonly string[] },
): Promise<ReportRow[]> {
  const result = await connection.runAndReadAll(
    `SELECT ${[...dimensions, ...measures.map((measure) => `${measure}::DOUBLE`)]}
      FROM (${sql}) answer (${[...dimensions, ...measures]}) ORDER BY ALL`,
  );
  return result.getRows() as ReportRow[];
}
