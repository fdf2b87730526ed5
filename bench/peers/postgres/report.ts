// The daily report in PostgreSQL: an unlogged table for each kind of record, with only the columns that it reads.

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { openDuckDb } from '../../../pipelines/archive/duckdb.ts';
import { currentFiles, quoted, scanOf } from '../../../pipelines/archive/parquet-files.ts';
import type { RecordKind } from '../../../pipelines/archive/record.ts';
import { RESOLVE_MINUTES, type ReportRow } from '../../../pipelines/report/report.ts';
import type { TestPostgres } from '../../../test/servers/postgres.ts';

export const TUNING = [
  'shared_buffers=4GB',
  'work_mem=512MB',
  'max_parallel_workers_per_gather=2',
  'parallel_setup_cost=0',
  'parallel_tuple_cost=0',
  'autovacuum=off',
  'jit=off',
];

const FACETS = 'type, line, station, unit_type, cause';
/** As in the archive's files, one column holds all that a record is counted by. */
const COLUMNS = {
  event: 'facets',
  decision: 'facets',
  arrival: 'seconds, facets',
  change: 'seconds, facets',
};

const PARTS = ['status', ...FACETS.split(', '), 'reason'].map(
  (name, index) => `nullif(split_part(facets, chr(31), ${index + 1}), '') AS ${name}`,
);
const counted = (kind: string, figures: string): string =>
  `SELECT ${PARTS}, ${figures} FROM ${kind} GROUP BY facets`;
const where = (condition: string): string => `count(*) FILTER (WHERE ${condition})`;
const ofStatus = (figure: string, status: string): string =>
  `coalesce(sum(${figure}) FILTER (WHERE status = '${status}'), 0)::bigint`;
const OUTCOMES = ['applied', 'superseded', 'rejected', 'waiting'].map((status) => ofStatus('n', status));
const SECONDS = 'sum(greatest(seconds, 0)::integer) AS total';
const BANDS = RESOLVE_MINUTES.map((minutes) => `under_${minutes}`);

/** PostgreSQL does grouping sets in one process, so the events are first counted in parallel, in one scan. */
const COUNT_EVENTS = `CREATE TEMPORARY TABLE counts AS ${counted('event', 'count(*) AS n')}`;

const QUERIES = {
  events: `SELECT CASE WHEN grouping(type) = 0 THEN 'kind' WHEN grouping(line) = 0 THEN 'line'
      WHEN grouping(station) = 0 THEN 'station' WHEN grouping(cause) = 0 THEN 'cause' ELSE 'unit_type' END,
    coalesce(${FACETS}), ${OUTCOMES} FROM counts GROUP BY GROUPING SETS (${FACETS})`,
  defects: `SELECT unit_type, sum(n)::bigint FROM counts
    WHERE type = 'defect.reported' AND status = 'applied' AND reason IS NULL GROUP BY 1`,
  decisions: `SELECT ${FACETS}, ${OUTCOMES} FROM (${counted('decision', 'count(*) AS n')}) t GROUP BY ${FACETS}`,
  // All that varies in an arrival's facets is its line and station.
  punctuality: `SELECT line, station, n, under_3, under_5, total FROM (${counted(
    'arrival',
    `count(*) AS n, ${where('seconds < 180')} AS under_3, ${where('seconds < 300')} AS under_5, ${SECONDS}`,
  )}) t`,
  conflicts: `SELECT ${FACETS}, ${['opened', 'resolved', 'overtaken'].map((status) => ofStatus('n', status))},
    ${['timed', 'total', ...BANDS].map((figure) => ofStatus(figure, 'resolved'))}
    FROM (${counted(
      "change WHERE NOT starts_with(facets, 'updated')",
      `count(*) AS n, ${where('seconds >= 0')} AS timed, ${SECONDS},
        ${RESOLVE_MINUTES.map((minutes, index) => `${where(`seconds >= 0 AND seconds < ${60 * minutes}`)} AS ${BANDS[index]}`)}`,
    )}) t GROUP BY ${FACETS}`,
};

/** Copies a day from a network's Parquet files, and leaves it frozen, analysed and in shared memory. */
export async function loadReportDay(
  postgres: TestPostgres,
  url: string,
  folder: string,
  day: string,
): Promise<void> {
  await postgres.sql('CREATE EXTENSION pg_prewarm', url);
  await Promise.all(
    Object.entries(COLUMNS).map(async ([kind, columns]) => {
      const csv = join(postgres.folder, '..', `${kind}.csv`);
      await using duckDb = await openDuckDb({ megabytes: 2000 });
      const records = scanOf(currentFiles(folder, day, kind as RecordKind));
      await duckDb.connection.run(
        `COPY (SELECT ${columns} FROM ${records}) TO ${quoted(csv)} (HEADER false)`,
      );
      const declared = columns
        .split(', ')
        .map((name) => `${name} ${name === 'seconds' ? 'float8' : 'text COLLATE "C"'}`);
      await postgres.sql(
        `CREATE UNLOGGED TABLE ${kind} (${declared}); COPY ${kind} FROM ${quoted(csv)} (FORMAT csv, FREEZE);
          ANALYZE ${kind}; SELECT pg_prewarm('${kind}')`,
        url,
      );
      await rm(csv);
    }),
  );
}

/** From the first statement on an open connection to having the rows. */
export async function reportInPostgres(
  url: string,
): Promise<{ seconds: number; rows: Record<string, ReportRow[]> }> {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const client = new pg.Client({ connectionString: url, types });
  await client.connect();
  try {
    const started = performance.now();
    const rows: Record<string, ReportRow[]> = {};
    await client.query(COUNT_EVENTS);
    for (const [section, text] of Object.entries(QUERIES))
      rows[section] = (await client.query({ text, rowMode: 'array' })).rows;
    return { seconds: (performance.now() - started) / 1000, rows };
  } finally {
    await client.end();
  }
}
