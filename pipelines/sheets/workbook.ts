import { text } from 'node:stream/consumers';
import readWorkbook from 'read-excel-file/universal';
import yauzl from 'yauzl';
import { Refusal } from '../../domain/refusal.ts';
import { DAY, toIso, toSeconds } from '../../domain/time.ts';
import { writeClock } from '../gtfs/row.ts';
import type { Cell } from './quantities.ts';

const MAX_UNZIPPED_MB = 50;
const MAX_PARTS = 1000;
/** The reader fills in every cell up to the last row and column, however few are in the file. */
const MAX_CELLS = 5_000_000;

/** Day 0 of the two calendars that workbooks have. A time with no date is counted from one of them. */
const EPOCHS = ['1904-01-01', '1899-12-30'].map(toSeconds);
const FIRST_DATE = toSeconds('1905-01-01');

/** The sheets of an xlsx file. */
export async function readTabs(bytes: Buffer): Promise<{ name: string; cells: Cell[][] }[]> {
  try {
    await inspect(bytes);
    const tabs = await readWorkbook(new Uint8Array(bytes).buffer);
    return tabs.map(({ sheet, data }) => ({ name: sheet, cells: data.map((row) => row.map(cellOf)) }));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`cannot be read as an xlsx workbook: ${(error as Error).message}`);
  }
}

function cellOf(value: unknown): Cell {
  if (!(value instanceof Date)) return typeof value === 'number' ? value : String(value ?? '');
  const time = Math.round(value.getTime() / 1000);
  if (time < FIRST_DATE) return writeClock(time - (EPOCHS.find((epoch) => epoch <= time) ?? time + DAY));
  return toIso(time).slice(0, 19);
}

/** Refuses what would exhaust the reader, and cells that it would take for empty. */
async function inspect(bytes: Buffer): Promise<void> {
  const zip = await yauzl.fromBufferPromise(bytes);
  if (zip.entryCount > MAX_PARTS) throw new Refusal(`a workbook may have ${MAX_PARTS} parts at most`);
  let unzipped = 0;
  let cells = 0;
  for await (const entry of zip.eachEntry()) {
    if (!/\.(xml|rels)$/.test(entry.fileName)) continue;
    unzipped += entry.uncompressedSize;
    if (unzipped > MAX_UNZIPPED_MB * 1e6)
      throw new Refusal(`a workbook may unzip to ${MAX_UNZIPPED_MB} MB at most`);
    const xml = await text(await zip.openReadStreamPromise(entry));
    if (xml.includes('<!DOCTYPE')) throw new Refusal('a workbook must not declare entities');
    if (!xml.includes('sheetData')) continue;
    const tab = entry.fileName.replace(/.*\/|\.xml$/g, '');
    for (const [pattern, cause] of UNREADABLE) {
      const tag = pattern.exec(xml)?.[0];
      if (tag) throw new Refusal(`cell ${/\b(?:r|ref)="([\w:]+)"/.exec(tag)?.[1]} of ${tab} ${cause}`);
    }
    cells += extentOf(xml);
    if (cells > MAX_CELLS) throw new Refusal(`a workbook may span ${MAX_CELLS / 1e6} million cells at most`);
  }
}

const UNREADABLE = [
  [/<(?:\w+:)?c [^<>]{0,200}\bt="e"[^<>]*>/, 'holds an error, such as #N/A'],
  [
    /<c (?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:\/>|>[^<]*<\/f>)(?:<v ?\/>|<v><\/v>)?<\/c>/,
    'holds a formula with no result; open the workbook and save it again',
  ],
  [
    /mergeCell ref="[A-Z]+(\d+):[A-Z]+(?!\1")\d+"/,
    'is merged over several rows; unmerge it, and fill in each row',
  ],
] as const;

function extentOf(xml: string): number {
  let rows = 0;
  let columns = 1;
  for (const [, letters, row, closed] of xml.matchAll(
    /\sr\s*=\s*["']([A-Z]*)(\d+)["'][^<>]{0,200}?(\/?)>/g,
  )) {
    rows = Math.max(rows, Number(row));
    // A cell that only has a style takes no room.
    if (!closed)
      columns = Math.max(
        columns,
        [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
      );
  }
  return rows * columns;
}
