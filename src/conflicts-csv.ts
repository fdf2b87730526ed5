import Papa from 'papaparse';
import type { Conflict } from '../domain/conflict.ts';

const FIELDS =
  'id kind severity date dueAt station trips duties units shortfall overdue causeKind cause message'.split(
    ' ',
  );

/** What a spreadsheet would run as a formula, also behind spaces or in its full-width form. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

/** Ids that a spreadsheet would turn into another number, or into a date. */
const CHANGED =
  /^(0\d+|\d{12,}|\d+e[-+]?\d+|\d+([-/.:,]\d+)+|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[- ]?\d+|true|false)$/i;

const guard = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

/** A spreadsheet that splits on semicolons or lines would start a cell in the middle of this one. */
const asText = (text: string): string =>
  guard(text.replace(/\p{Cc}/gu, ' ')).replace(/;(?=[\s"]*[=+\-@])/g, ";'");

export const asId = (text: string): string => (CHANGED.test(text) ? `'${text}` : asText(text));

/** RFC 4180, with the byte-order mark by which Excel knows UTF-8. */
export function conflictsCsv(conflicts: readonly Conflict[]): string {
  const rows = conflicts.map((conflict) => [
    asId(conflict.id),
    conflict.kind,
    conflict.severity,
    conflict.date,
    conflict.dueAt,
    asId(conflict.station),
    ...[conflict.trips, conflict.duties, conflict.units].map((ids) => asId(ids.join(' | '))),
    conflict.shortfall,
    conflict.overdue ? 'yes' : 'no',
    asText(conflict.cause.kind),
    asId(conflict.cause.id ?? ''),
    asText(conflict.message),
  ]);
  return `\uFEFF${Papa.unparse([FIELDS, ...rows])}\r\n`;
}
