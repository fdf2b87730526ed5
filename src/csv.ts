// CSV that a spreadsheet opens as it was meant.

import Papa from 'papaparse';

/** What a spreadsheet would run as a formula, also behind spaces or in its full-width form. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

/** Ids that a spreadsheet would turn into another number, or into a date. */
const CHANGED =
  /^(0\d+|\d{12,}|\d+e[-+]?\d+|\d+([-/.:,]\d+)+|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[- ]?\d+|true|false)$/i;

const guard = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

/** A spreadsheet that splits on semicolons or lines would start a cell in the middle of this one. */
export const asText = (text: string): string =>
  guard(text.replace(/\p{Cc}/gu, ' ')).replace(/;(?=[\s"]*[=+\-@])/g, ";'");

export const asId = (text: string): string => (CHANGED.test(text) ? `'${text}` : asText(text));

/** Any text may be an id. */
export const asCell = (cell: unknown): unknown => (typeof cell === 'string' ? asId(cell) : cell);

/** Lines of RFC 4180. */
export const csvLines = (rows: unknown[][]): string => (rows.length > 0 ? `${Papa.unparse(rows)}\r\n` : '');

/** With the byte-order mark by which Excel knows UTF-8. */
export function csvOf(fields: readonly string[], rows: unknown[][]): string {
  return `\uFEFF${csvLines([[...fields], ...rows])}`;
}
