import { HISTORY_OPTIONS } from '../options.ts';
import { CONFIG, command } from './declare.ts';

export function declareReport(): void {
  command(
    'report',
    "sum up the archive into the store's tables, CSV files and a page with charts",
    {
      date: { flag: '--date <date>', help: 'the day (default: the last that is over)' },
      from: { flag: '--from <date>', help: 'the first of up to 366 days' },
      to: { flag: '--to <date>', help: 'the last of them' },
      out: { flag: '--out <dir>', help: "the folder (default: the service's --reports, or omloop-reports)" },
      ...HISTORY_OPTIONS,
      ...CONFIG,
    },
    `The service may be running. Exit code: 0 all days are over, 1 one is not, or has no records, 2 it failed.

Examples:
  omloop report --date 2027-01-04
  omloop report --from 2027-01-01 --to 2027-01-31 --out reports --config omloop.yaml`,
  ).action(async (flags) => (await import('./report.ts')).report(flags));
}
