import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '../../mapstore/open.ts';
import { Reports } from '../../mapstore/reports.ts';
import type { Archive } from '../../pipelines/archive/archive.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import { type Config, storeUrl } from '../config.ts';
import { folderOf, PAGE } from './files.ts';
import { makeReport } from './make.ts';
import { Remnant } from './remnant.ts';

/**
 * Reports on the days that were `reopened`, and on each that is over, unless both the store and the folder have it. One
 * that fails holds up no other.
 */
export async function reportDaily(
  config: Config,
  archive: Archive,
  today: string,
  reopened: readonly string[] = [],
): Promise<void> {
  const { reports: out, network } = config;
  if (out === undefined) return;
  const over = (await archive.days()).slice(0, -1).filter((day) => day < today);
  const errors: unknown[] = [];
  await withReports(config, async (reports) => {
    const stored = new Set(await reports.daysOver());
    for (const day of new Set([...reopened, ...over])) {
      if (stored.has(day) && existsSync(join(folderOf(out, network, [day]), PAGE))) continue;
      await makeReport(config, archive, [day], out, reports).catch(
        (error) => error instanceof Remnant || errors.push(error),
      );
    }
  });
  if (errors.length > 0) throw errors[0];
}

/**
 * Gives the days of some new records that had been reported on as over, as when a clock has been set back. The store
 * notes them, so that they are reported on again even if this round gets no further.
 */
export function reopenDays(config: Config, records: readonly ArchiveRecord[]): Promise<string[]> {
  const days = new Set(records.map(({ day }) => day));
  return withReports(config, async (reports) => {
    const over = (await reports.daysOver()).filter((day) => days.has(day));
    for (const day of over) await reports.reopen(day);
    return over;
  });
}

async function withReports<Result>(
  config: Config,
  work: (reports: Reports) => Promise<Result>,
): Promise<Result> {
  const database = await openDatabase(storeUrl(config), { network: config.network, beside: true });
  return work(new Reports(database)).finally(() => database.close());
}
