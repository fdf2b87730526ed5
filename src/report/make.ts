import { join } from 'node:path';
import { toIso } from '../../domain/time.ts';
import type { Row } from '../../mapstore/database.ts';
import type { Reports } from '../../mapstore/reports.ts';
import { REPORTS } from '../../mapstore/tables.ts';
import type { Archive } from '../../pipelines/archive/archive.ts';
import { isCassandra } from '../../pipelines/archive/open.ts';
import { aggregate } from '../../pipelines/report/aggregate.ts';
import { pageOf } from '../../pipelines/report/page.ts';
import { type DayReport, SECTION_NAMES, SECTIONS } from '../../pipelines/report/report.ts';
import { Totals } from '../../pipelines/report/totals.ts';
import { archivePlace } from '../archive/place.ts';
import type { Config } from '../config.ts';
import { Csv, folderOf, PAGE, putFile } from './files.ts';
import { refuseRemnant } from './remnant.ts';

export interface Made {
  readonly totals: Totals;
  /** Left out if no day has records. */
  readonly page?: string;
}

/**
 * Reports on some days, in order, into a folder and, with `reports`, into the store. A day with no records replaces
 * nothing, since its report may have outlasted them.
 */
export async function makeReport(
  config: Config,
  archive: Archive,
  days: readonly string[],
  out: string,
  reports: Reports | undefined,
): Promise<Made> {
  const folder = folderOf(out, config.network, days);
  const totals = new Totals();
  const summaries = new Csv(REPORTS.columns);
  const tables = SECTION_NAMES.map((name) => {
    const { dimensions, measures } = SECTIONS[name];
    return [name, new Csv(['day', ...dimensions, ...measures])] as const;
  });
  for await (const report of aggregate(archive, parquetFolder(config), days)) {
    const { day, state, rows } = report;
    const summary = summaryOf(report);
    totals.add(report);
    await refuseRemnant(report, totals, folder, reports);
    summaries.add(day, [summary]);
    for (const [name, csv] of tables) csv.add(day, rows[name]);
    if (state !== 'empty') await reports?.replace([day, ...summary], rows);
  }
  if (totals.days.every(({ state }) => state === 'empty')) return { totals };
  for (const [name, csv] of [['days', summaries] as const, ...tables])
    await putFile(folder, `${name}.csv`, csv.bytes());
  await putFile(folder, PAGE, Buffer.from(pageOf(totals, config.network)));
  return { totals, page: join(folder, PAGE) };
}

function parquetFolder(config: Config): string | undefined {
  const place = archivePlace(config);
  return isCassandra(place) ? undefined : join(place, config.network);
}

function summaryOf({ state, coverage, undone }: DayReport): Row {
  const times = coverage ? [toIso(coverage.first), toIso(coverage.last)] : [null, null];
  return [state, ...times, coverage?.hours ?? 0, undone];
}
