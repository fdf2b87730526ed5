import type { DuckDBConnection } from '@duckdb/node-api';
import { HOUR } from '../../domain/time.ts';
import type { Archive } from '../archive/archive.ts';
import { openDuckDb } from '../archive/duckdb.ts';
import type { RecordKind } from '../archive/record.ts';
import { QUERIES } from './queries.ts';
import { type DayReport, type ReportRow, SECTION_NAMES, type Section } from './report.ts';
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
  const source = folder ? filesSource(connection, folder) : copyingSource(connection, archive);
  const archived = await archive.days();
  const lastBatches = new Map<string, number>();
  for (const day of days.filter((each) => archived.includes(each))) {
    const rows = await source(day, 'commit', (records) =>
      rowsOf(connection, `SELECT stream, max(batch) FROM ${records} GROUP BY ALL`),
    );
    for (const [stream, batch] of rows as [string, number][])
      lastBatches.set(stream, Math.max(batch, lastBatches.get(stream) ?? 0));
  }
  const stands = standsSql(await findCuts(archive, lastBatches, archived, days[days.length - 1]));
  for (const day of days) {
    const counted = await countDay(connection, source, day, stands);
    const isEmpty =
      !counted.coverage &&
      counted.undone === 0 &&
      SECTION_NAMES.every((name) => counted.rows[name].length === 0);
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
    rowsOf(
      connection,
      `SELECT min(second) FILTER (stands), max(second) FILTER (stands),
        count(DISTINCT second // ${HOUR}) FILTER (stands), count(DISTINCT (stream, batch)) FILTER (NOT stands)
        FROM (SELECT stream, batch, epoch_ms(time) // 1000 AS second, ${stands} AS stands FROM ${records})`,
    ),
  )) as number[][];
  const rows = {} as Record<Section, ReportRow[]>;
  for (const [kind, queries] of Object.entries(QUERIES)) {
    await source(day, kind as RecordKind, async (records) => {
      for (const [section, query] of Object.entries(queries))
        rows[section as Section] = await rowsOf(connection, query(`(FROM ${records} WHERE ${stands})`));
    });
  }
  return { ...(hours > 0 && { coverage: { first, last, hours } }), undone, rows };
}

async function rowsOf(connection: DuckDBConnection, sql: string): Promise<ReportRow[]> {
  const result = await connection.runAndReadAll(`FROM (${sql}) ORDER BY ALL`);
  return result
    .getRows()
    .map((row) => row.map((value) => (typeof value === 'bigint' ? Number(value) : (value as string | null))));
}
