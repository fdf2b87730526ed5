// A restore can put its backlog in a day that the archive had dropped, and a report may be all that is left of that day.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import Papa from 'papaparse';
import { Refusal } from '../../domain/refusal.ts';
import type { Reports } from '../../mapstore/reports.ts';
import type { DayReport } from '../../pipelines/report/report.ts';
import { type Sums, settled, type Totals } from '../../pipelines/report/totals.ts';

export class Remnant extends Refusal {}

/** Refuses a day that has fewer events than its report in a folder or in the store, unless some were undone. */
export async function refuseRemnant(
  { day, state, undone }: DayReport,
  totals: Totals,
  folder: string,
  reports: Reports | undefined,
): Promise<void> {
  if (state === 'empty' || undone > 0) return;
  const events = settled(totals.of('events', day));
  const places = [
    [await eventsFiled(folder, day), `move ${folder} away`],
    [(await reports?.events(day)) ?? 0, 'delete its rows in omloop_events_by_day'],
  ] as const;
  for (const [reported, remedy] of places)
    if (events < reported)
      throw new Remnant(
        `the archive has only ${events} of the ${reported} events in the report on ${day}: to replace that, ${remedy}`,
      );
}

async function eventsFiled(folder: string, day: string): Promise<number> {
  const text = await readFile(join(folder, 'events.csv'), 'utf8').catch(() => '');
  const rows = Papa.parse<Sums<'events'> & { day: string; facet: string }>(text, {
    header: true,
    dynamicTyping: true,
  }).data;
  return rows.reduce((sum, row) => sum + (row.day === day && row.facet === 'kind' ? settled(row) : 0), 0);
}
