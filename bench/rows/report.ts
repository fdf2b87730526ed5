import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type ReportRow, SECTION_NAMES } from '../../pipelines/report/report.ts';
import { startPostgres } from '../../test/servers/postgres.ts';
import type { Compare } from '../comparison.ts';
import { runCompiled } from '../compiled.ts';
import { loadReportDay, reportInPostgres, TUNING } from '../peers/postgres/report.ts';

const EVENTS = Number(process.env.OMLOOP_BENCH_EVENTS ?? 30_000_000);
const DATE = '2027-01-04';
const MOST_MEGABYTES = 1000;

interface Answer {
  readonly seconds: number;
  readonly rows: Record<string, ReportRow[]>;
  readonly megabytes: number;
}

const inOrder = (rows: readonly ReportRow[]): string =>
  rows
    .map((row) => JSON.stringify(row))
    .sort()
    .join();

/** All sections of a day's report, from its Parquet files and from PostgreSQL. Neither side's start-up is timed. */
export const compare: Compare = async (bench) => {
  const folder = await mkdtemp(join(bench.folder, 'report-'));
  const place = join(folder, 'archive');
  await runCompiled('report-archive', { day: await bench.day(1), date: DATE, events: EVENTS, folder, place });
  const postgres = await startPostgres(undefined, TUNING);
  const turns = [];
  let megabytes = 0;
  try {
    const url = await postgres.freshUrl();
    await loadReportDay(postgres, url, join(place, 'default'), DATE);
    for (let run = 0; run < bench.runs; run++) {
      const ours = await runCompiled<Answer>('report', { place, date: DATE });
      const peer = await reportInPostgres(url);
      const differs = SECTION_NAMES.find((name) => inOrder(ours.rows[name]) !== inOrder(peer.rows[name]));
      if (differs) throw new Error(`Omloop and PostgreSQL differ on the ${differs}`);
      megabytes = Math.max(megabytes, Math.ceil(ours.megabytes));
      turns.push({ ours: ours.seconds, peer: peer.seconds });
    }
  } finally {
    await postgres.close();
    await rm(folder, { recursive: true });
  }
  if (megabytes > MOST_MEGABYTES) throw new Error(`the report took ${megabytes} MB`);
  const work = `The report on a day of ${EVENTS / 1e6} million events, in ${megabytes} MB`;
  return [
    { row: 10, work, peer: 'PostgreSQL, unlogged, in memory', unit: 's', better: 'lower', target: 15, turns },
  ];
};
