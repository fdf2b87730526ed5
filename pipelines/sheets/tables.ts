import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import Papa from 'papaparse';
import { Refusal } from '../../domain/refusal.ts';
import {
  bestFit,
  type Column,
  columnsOf,
  type Fit,
  headingsFor,
  type Kind,
  readHeading,
  resembles,
} from './columns.ts';
import { Faults } from './faults.ts';
import { dateOrderOf } from './moments.ts';
import type { Cell } from './quantities.ts';
import { type Header, Row } from './row.ts';

const MAX_FILE_MB = 20;
const MAX_ROWS = 250_000;
const MAX_COLUMNS = 1000;
const MAX_CELL_CHARACTERS = 4000;
const HEADER_ROWS = 30;
const REMARKS = /^(notes?|remarks?|comments?|description|opmerking(en)?|toelichting|omschrijving)$/i;
const WEEKDAYS = /^((week|running |operating )?days( run)?|(week|rij|verkeers)?dagen)$/i;

/** The rows of all sheets by kind, and what was left out of them. */
export class Tables {
  readonly notes: string[] = [];
  readonly #rows = new Map<Kind, Row[]>();
  readonly #faults = new Faults();

  static async read(files: readonly string[]): Promise<Tables> {
    const tables = new Tables();
    for (const file of files) await tables.#addFile(file).catch((error) => tables.#faults.note(file, error));
    tables.#faults.settle();
    return tables;
  }

  rows(...kinds: Kind[]): Row[] {
    return kinds.flatMap((kind) => this.#rows.get(kind) ?? []);
  }

  async #addFile(file: string): Promise<void> {
    const bytes = await bytesOf(file);
    if (/\.(xlsb?|ods)$/i.test(file) || bytes.toString('hex', 0, 4) === 'd0cf11e0')
      throw new Refusal('this format is not read; save it as xlsx or CSV, with no password');
    const tabs =
      bytes.toString('latin1', 0, 4) === 'PK\x03\x04'
        ? await (await import('./workbook.ts')).readTabs(bytes)
        : [{ name: undefined, cells: splitCsv(bytes) }];
    let found = false;
    for (const { name, cells } of tabs) {
      const place = name === undefined ? file : `${file}, sheet ${name},`;
      const header = findHeader(cells);
      // One known word makes no header of a cover page.
      if (header && (header.matched > 1 || tabs.length === 1)) {
        found = true;
        this.#faults.attempt(`${place} row ${header.index + 1}`, () => this.#addSheet(place, cells, header));
      } else if (cells.length > 0) this.notes.push(`${place} is left out: it has no known columns`);
    }
    if (!found)
      throw new Refusal(
        `none of its first ${HEADER_ROWS} rows is a header with known columns, such as unit, station or duty`,
      );
  }

  #addSheet(place: string, cells: Cell[][], { index, kind, missing }: Fit & { index: number }): void {
    if (cells.length > MAX_ROWS) throw new Refusal(`a sheet may have ${MAX_ROWS} rows at most`);
    if (missing.length > 0) throw new Refusal(`a sheet of ${kind} needs a column ${missing.join(', and ')}`);
    const [names, ...body] = cells.slice(index).map((row) => row.map(tidy));
    const columns = this.#columnsOf(`${place} row ${index + 1}`, kind, names);
    const dates = (['date', 'start', 'end', 'arrival', 'departure'] as const).flatMap(
      (column) => columns.get(column)?.index ?? [],
    );
    const header = { columns, order: dateOrderOf(body.flatMap((row) => dates.map((at) => row[at]))) };
    const rows = this.#rows.getOrInsert(kind, []);
    for (const [offset, row] of body.entries()) {
      const where = `${place} row ${index + offset + 2}`;
      const filled = row.filter((cell) => cell !== '').map(String);
      if (!/[\p{L}\d]/u.test(filled.join('')) || names.every((name, at) => name === (row[at] ?? '')))
        continue;
      const isRemark = filled.length === 1 && columns.size > 1 && /^#|: | .+ .+ /.test(filled[0]);
      if (isRemark || /^(grand |sub|eind)?totaa?ls?:?$/i.test(filled[0])) {
        this.notes.push(`${where} is left out, as a remark or a total: "${filled[0].slice(0, 60)}"`);
        continue;
      }
      this.#faults.attempt(where, () => {
        // An exported row index has no heading either, and comes first.
        const stray = row.find((cell, at) => at > 0 && cell !== '' && !names[at]);
        if (stray !== undefined)
          throw new Refusal(
            `"${String(stray).slice(0, 60)}" is under no heading; is a separator or a quote astray?`,
          );
        if (filled.some((cell) => cell.length > MAX_CELL_CHARACTERS))
          throw new Refusal(`a cell may have ${MAX_CELL_CHARACTERS} characters at most`);
        rows.push(new Row(where, header, row));
      });
    }
  }

  #columnsOf(place: string, kind: Kind, names: readonly Cell[]): Header['columns'] {
    if (names.findLastIndex(Boolean) >= MAX_COLUMNS)
      throw new Refusal(`a sheet may have ${MAX_COLUMNS} columns at most`);
    const headings = headingsFor(
      kind,
      names.map((name) => readHeading(String(name))),
    );
    // A misspelt key column makes a sheet look like another kind.
    const absent = [...columnsOf(kind), 'unit' as const, 'duty' as const].filter(
      (column) => !headings.some((heading) => heading.column === column),
    );
    const columns = new Map<Column, { index: number; written: string; measure?: string }>();
    for (const [index, { column, written, measure }] of headings.entries()) {
      const twin = column && columns.get(column);
      if (twin) throw new Refusal(`the columns "${twin.written}" and "${written}" both mean ${column}`);
      if (column) columns.set(column, { index, written, measure });
      if (column || !written || REMARKS.test(written)) continue;
      // Left out, it would make Saturday's duties hold on Monday too.
      if (WEEKDAYS.test(written) && columnsOf(kind).includes('date'))
        throw new Refusal(
          `the column "${written}" cannot be read; give each row a date, or keep only the rows of one kind of day and drop the column`,
        );
      const meant = readHeading(written).column ? undefined : resembles(written, absent);
      if (meant) throw new Refusal(`the column "${written}" is not known; did you mean ${meant}?`);
      this.notes.push(
        `${place}: the column "${written}" is left out; a sheet of ${kind} has ${columnsOf(kind).join(', ')}`,
      );
    }
    return columns;
  }
}

async function bytesOf(file: string): Promise<Buffer> {
  const unreadable = ({ code, message }: NodeJS.ErrnoException): never => {
    throw new Refusal(code === 'ENOENT' ? 'there is no such file' : message);
  };
  if ((await stat(file).catch(unreadable)).size > MAX_FILE_MB * 1e6)
    throw new Refusal(`a spreadsheet may be ${MAX_FILE_MB} MB at most`);
  return readFile(file).catch(unreadable);
}

/** Also takes off the `="007"` and `'007` that keep a value text. */
function tidy(cell: Cell): Cell {
  if (typeof cell === 'number') return cell;
  const text = cell
    .normalize()
    .replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return text.replace(/^=?"([^"]*)"$/, '$1').replace(/^'(?=\d)/, '');
}

/** The first row that has the most known columns. */
function findHeader(cells: readonly Cell[][]): (Fit & { index: number }) | undefined {
  return cells
    .slice(0, HEADER_ROWS)
    .map((row, index) => ({
      index,
      ...bestFit(row.slice(0, MAX_COLUMNS).map((cell) => readHeading(String(tidy(cell))))),
    }))
    .filter(({ matched }) => matched > 0)
    .sort((a, b) => b.matched - a.matched)[0];
}

/** The separator is the one that gives the best header, since a title or decimal commas mislead a count. */
function splitCsv(bytes: Buffer): Cell[][] {
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252').replace(/\r\n?/g, '\n');
  if (text.includes('\0')) throw new Refusal('this is not text in a known encoding; save it as CSV UTF-8');
  const score = (delimiter: string): number =>
    findHeader(Papa.parse<string[]>(text, { delimiter, preview: HEADER_ROWS }).data)?.matched ?? 0;
  const [delimiter] = [',', ';', '\t', '|'].sort((a, b) => score(b) - score(a));
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n', preview: MAX_ROWS + 1 });
  if (errors.length > 0)
    throw new Refusal(`row ${(errors[0].row ?? 0) + 1} has a quote that is not closed, or text after one`);
  return data;
}
