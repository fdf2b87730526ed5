// A file never changes, and its name says which records it holds.

import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { compareText } from '../../domain/derived/rotations.ts';
import type { ArchiveRecord, RecordKind } from './record.ts';

export type Key = Pick<ArchiveRecord, 'stream' | 'batch' | 'index'>;

/** All records of one day, kind and stream from `first` to `last`. */
export interface Span {
  readonly first: Key;
  readonly last: Key;
  /** About the bytes that they take in memory. */
  readonly weight: number;
}

export interface ParquetFile extends Span {
  readonly path: string;
}

export interface Listing {
  /** In order. They hold each record once. */
  readonly current: ParquetFile[];
  /** Merged into another, and not yet removed. */
  readonly merged: ParquetFile[];
  readonly foreign: string[];
  /** Written once, as their receipts show, and now in no file. */
  readonly lost: ParquetFile[];
}

/** DuckDB takes rows by the thousand, however large, so only a file's size bounds the memory that it needs. */
const MAX_WEIGHT = 48 * 2 ** 20;
const ROW_WEIGHT = 200;

const NAME = /^((?:[\w-]|%[\dA-F]{2})+)\.(\d+)-(\d+)\.(\d+)-(\d+)\.(\d+)\.parquet$/;

export function compareKeys(a: Key, b: Key): number {
  return (
    (a.stream === b.stream ? 0 : compareText(a.stream, b.stream)) || a.batch - b.batch || a.index - b.index
  );
}

export function overlap(a: Span, b: Span): boolean {
  return compareKeys(a.first, b.last) <= 0 && compareKeys(b.first, a.last) <= 0;
}

/** Neighbours of one stream, as many at a time as may be in memory. */
export function runsOf(files: readonly ParquetFile[]): ParquetFile[][] {
  const runs: ParquetFile[][] = [];
  let weight = 0;
  for (const file of files) {
    if (runs.at(-1)?.[0].first.stream !== file.first.stream || weight + file.weight > MAX_WEIGHT) {
      runs.push([]);
      weight = 0;
    }
    runs[runs.length - 1].push(file);
    weight += file.weight;
  }
  return runs;
}

export function spanOf(run: readonly Span[]): Span {
  const weight = run.reduce((sum, each) => sum + each.weight, 0);
  return { first: run[0].first, last: run[run.length - 1].last, weight };
}

/** The first of these records, in order, that no file holds, and as many after it as fit in one file with it. */
export function firstMissing(
  records: readonly ArchiveRecord[],
  files: readonly Span[],
): (Span & { readonly records: ArchiveRecord[] }) | undefined {
  const missing: ArchiveRecord[] = [];
  let [next, weight] = [0, 0];
  for (const record of records) {
    if (missing.length === 0) while (next < files.length && compareKeys(files[next].last, record) < 0) next++;
    const isClear = next === files.length || compareKeys(record, files[next].first) < 0;
    if (missing.length > 0 && (!isClear || weight >= MAX_WEIGHT)) break;
    if (!isClear) continue;
    missing.push(record);
    weight += ROW_WEIGHT + (record.body?.length ?? 0) + (record.raw?.length ?? 0);
  }
  return missing[0] && { first: missing[0], last: missing[missing.length - 1], weight, records: missing };
}

export function nameOf({ first, last, weight }: Span): string {
  const stream = encodeURIComponent(first.stream).replace(
    /[^\w%-]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  const [from, to] = [first, last].map(({ batch, index }) => `${String(batch).padStart(10, '0')}-${index}`);
  return `${stream}.${from}.${to}.${weight}.parquet`;
}

export function partitionOf(folder: string, day: string, kind: RecordKind): string {
  if (!/^\d{4}-\d\d-\d\d$/.test(day)) throw new Error(`${JSON.stringify(day)} is not a date`);
  return resolve(folder, `day=${day}`, `kind=${kind}`);
}

/** None, if there is no such folder. One that is read while it changes can lack both the old name and the new. */
export function namesIn(folder: string): string[] {
  try {
    for (let before: string[] | undefined; ;) {
      const names = readdirSync(folder).sort();
      if (isDeepStrictEqual(names, before)) return names;
      before = names;
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw error;
  }
}

export function list(partition: string): Listing {
  const listing: Listing = { current: [], merged: [], foreign: [], lost: [] };
  const files: ParquetFile[] = [];
  const written: ParquetFile[] = [];
  for (const name of namesIn(partition)) {
    const receipted = /^\.(.+)\.receipt$/.exec(name)?.[1];
    const file = fileAt(partition, receipted ? `${receipted}.parquet` : name);
    if (file) (receipted ? written : files).push(file);
    else if (/^[^.].*\.parquet$/is.test(name)) listing.foreign.push(join(partition, name));
  }
  for (const file of files.sort((a, b) => compareKeys(a.first, b.first) || compareKeys(b.last, a.last))) {
    const before = listing.current.at(-1);
    if (!before || compareKeys(before.last, file.first) < 0) listing.current.push(file);
    else if (compareKeys(file.last, before.last) <= 0) listing.merged.push(file);
    else listing.foreign.push(file.path);
  }
  const there = new Set(files.map(({ path }) => path));
  const isHeld = (key: Key): boolean =>
    files.some((file) => overlap(file, { first: key, last: key, weight: 0 }));
  listing.lost.push(
    ...written.filter(({ path, first, last }) => !there.has(path) && !(isHeld(first) && isHeld(last))),
  );
  return listing;
}

function fileAt(partition: string, name: string): ParquetFile | undefined {
  const parts = NAME.exec(name);
  if (!parts) return undefined;
  const stream = decodeURIComponent(parts[1]);
  const [batch, index, lastBatch, lastIndex, weight] = parts.slice(2).map(Number);
  const last = { stream, batch: lastBatch, index: lastIndex };
  return { path: join(partition, name), first: { stream, batch, index }, last, weight };
}

/** An empty file that outlasts the loss of the one beside it, so that what is left does not pass for all. */
export function receiptOf(path: string): string {
  return join(dirname(path), `.${basename(path, '.parquet')}.receipt`);
}

/** The files of a day and kind in a network's folder, in order, which together hold each record once. */
export function currentFiles(folder: string, day: string, kind: RecordKind): ParquetFile[] {
  const { current, foreign, lost } = list(partitionOf(folder, day, kind));
  if (lost.length > 0)
    throw new Error(
      `${lost[0].path} is missing: restore it, or to do without it, delete ${receiptOf(lost[0].path)}`,
    );
  if (foreign.length > 0)
    throw new Error(`${foreign[0]} is not one of the archive's files: move it elsewhere`);
  return current;
}

export function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** What to put after `FROM`, for one file or more. The files have `day` and `kind` as columns too. */
export function scanOf(files: readonly Pick<ParquetFile, 'path'>[]): string {
  const patterns = files.map(({ path }) => quoted(path.replace(/[*?[]/g, '[$&]')));
  return `read_parquet([${patterns}], hive_partitioning = false)`;
}

/** Does work on the files that `find` lists, and does it again if a merge took one of them away meanwhile. */
export async function overFiles<Result>(
  find: () => ParquetFile[],
  work: (files: ParquetFile[]) => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const files = find();
    try {
      return await work(files);
    } catch (error) {
      const there = new Set(find().map(({ path }) => path));
      if (files.every(({ path }) => there.has(path))) throw error;
    }
  }
}
