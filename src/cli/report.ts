import { Refusal } from '../../domain/refusal.ts';
import { settled, type Totals } from '../../pipelines/report/totals.ts';
import { doubtsAbout, share, UNKNOWN, whole } from '../../pipelines/report/wording.ts';
import { loadConfigs } from '../config.ts';
import { ARCHIVE_OPTIONS, HISTORY_OPTIONS } from '../options.ts';
import { reportByHand } from '../report/by-hand.ts';
import { daysAsked } from '../report/days.ts';
import { type Flags, printable, table } from './terminal.ts';

/** Every network, unless one is picked. One that fails holds up no other. */
export async function report(flags: Flags): Promise<void> {
  const days = daysAsked(flags);
  if (flags.out === '') throw new Refusal('--out must not be empty');
  const configs = await loadConfigs(flags, { ...HISTORY_OPTIONS, reports: ARCHIVE_OPTIONS.reports });
  for (const config of configs) {
    if (configs.length > 1) process.stdout.write(`Network ${config.network}\n`);
    try {
      const { totals, page, stored } = await reportByHand(
        config,
        days,
        flags.out ?? config.reports ?? 'omloop-reports',
      );
      const tables = stored ? "and the store's tables" : 'but no tables, as there is no store';
      const done = page
        ? `Wrote ${printable(page)}, the CSV files beside it, ${tables}.`
        : 'Nothing was written.';
      process.stdout.write(`${textOf(totals)}${done}\n`);
      if (totals.days.some(({ state }) => state !== 'over')) process.exitCode ??= 1;
    } catch (error) {
      // DuckDB's further lines repeat the statement.
      process.stderr.write(`omloop: ${printable((error as Error).message.split('\n')[0])}\n`);
      process.exitCode = 2;
    }
  }
}

function textOf(totals: Totals): string {
  const head = ['Day', 'Events', 'Arrivals', 'Under 3 min', 'Under 5 min', 'Opened', 'Resolved', 'Overtaken'];
  const rows = totals.days.map(({ day, state }) => {
    const { arrivals, under_3_min, under_5_min } = totals.of('punctuality', day);
    const { opened, resolved, overtaken } = totals.of('conflicts', day);
    const figures = [
      ...[settled(totals.of('events', day)), arrivals].map(whole),
      ...[under_3_min, under_5_min].map((part) => share(part, arrivals)),
      ...[opened, resolved, overtaken].map(whole),
    ];
    return [day, ...figures.map((figure) => (state === 'empty' ? UNKNOWN : figure))];
  });
  const doubts = totals.days.flatMap((each) =>
    doubtsAbout(each, totals).map((doubt) => `${each.day}: ${doubt}\n`),
  );
  return `${table(head, rows)}\n${doubts.join('')}`;
}
