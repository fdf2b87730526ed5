// A restore can put its backlog in a day that the archive had dropped, and a report may be all that is left of that day.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import Papa from 'papaparse';
import { Refusal } from '../../domain/refusal.ts';
import { toIso } from '../../domain/time.ts';
import type { Reports } from '../../mapstore/reports.ts';
import type { DayReport } from '../../pipelines/report/report.ts';

export class Remnant extends Refusal {}

/** Refuses a day whose records begin later than those of the report that it has, in a folder or in the store. */
export async function refuseRemnant(
  { day, coverage, undone }: DayReport,
  folder: string,
  reports: Reports | undefined,
): Promise<void> {
  if (!coverage || undone > 0) return;
  const summaries = await readFile(join(folder, 'days.csv'), 'utf8').catch(() => '');
  const filed = Papa.parse<Record<string, string>>(summaries, { header: true }).data.find(
    (row) => row.day === day,
  );
  const places = [
    [filed?.first_at, `move ${folder} away`],
    [await reports?.firstAt(day), 'delete its row in omloop_reports'],
  ];
  for (const [first, remedy] of places) {
    if (first && Date.parse(first) < 1000 * coverage.first)
      throw new Remnant(
        `the archive has ${day} only from ${toIso(coverage.first)}, and its report begins at ${first}: to replace that, ${remedy}`,
      );
  }
}
