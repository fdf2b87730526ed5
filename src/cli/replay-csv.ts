import Papa from 'papaparse';
import type { Comparison, Story } from '../../domain/replay/types.ts';
import { asId } from '../conflicts-csv.ts';

export function storyCsv({ lines }: Story): string {
  return csvOf(
    'time kind type status source conflict severity text reason',
    lines.map(({ time, kind, type, status, source, change, text, reason }) => {
      const { id, severity } = change?.conflict ?? {};
      return [time, kind, type, status, source, id, severity, text, reason];
    }),
  );
}

export function comparisonCsv({ differences }: Comparison): string {
  const lives = 'publishedSeverity publishedSeconds replayedSeverity replayedSeconds';
  return csvOf(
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

function csvOf(fields: string, rows: (string | number | undefined)[][]): string {
  const safe = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? asId(cell) : cell)));
  return `\uFEFF${Papa.unparse([fields.split(' '), ...safe])}\r\n`;
}
