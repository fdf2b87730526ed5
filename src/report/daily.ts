import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '../../mapstore/open.ts';
import { Reports } from '../../mapstore/reports.ts';
import type { Archive } from '../../pipelines/archive/archive.ts';
import { type Config, storeUrl } from '../config.ts';
import { folderOf, PAGE } from './files.ts';
import { makeReport } from './make.ts';

/** Reports on each day that is over, unless both the store and the folder have it. One that fails holds up no other. */
export async function reportDaily(config: Config, archive: Archive, today: string): Promise<void> {
  const { reports: out, network } = config;
  if (out === undefined) return;
  const over = (await archive.days()).slice(0, -1).filter((day) => day < today);
  const database = await openDatabase(storeUrl(config), { network, beside: true });
  const errors: unknown[] = [];
  try {
    const reports = new Reports(database);
    const stored = new Set(await reports.daysOver());
    for (const day of over) {
      if (stored.has(day) && existsSync(join(folderOf(out, network, [day]), PAGE))) continue;
      await makeReport(config, archive, [day], out, reports).catch((error) => errors.push(error));
    }
  } finally {
    await database.close();
  }
  if (errors.length > 0) throw errors[0];
}
