import type { Comparison, Story } from '../../domain/replay/types.ts';
import { asCell, csvOf } from '../csv.ts';

export function storyCsv({ lines }: Story): string {
  return tableOf(
    'time kind type status source conflict severity text reason',
    lines.map(({ time, kind, type, status, source, change, text, reason }) => {
      const { id, severity } = change?.conflict ?? {};
      return [time, kind, type, status, source, id, severity, text, reason];
    }),
  );
}

export function comparisonCsv({ differences }: Comparison): string {
  const lives = 'publishedSeverity publishedSeconds replayedSeverity replayedSeconds';
  return tableOf(
    `difference id kind dueAt station trips units ${lives} message`,
    differences.map(({ difference, conflict, published, replayed }) => {
      const { id, kind, dueAt, station, trips, units, message } = conflict;
      const figures = [published, replayed].flatMap((life) => [life?.severity, life?.secondsOpen]);
      return [
        difference,
        id,
        kind,
        dueAt,
        station,
        trips.join(' | '),
        units.join(' | '),
        ...figures,
        message,
      ];
    }),
  );
}

function tableOf(fields: string, rows: unknown[][]): string {
  return csvOf(
    fields.split(' '),
    rows.map((row) => row.map(asCell)),
  );
}
