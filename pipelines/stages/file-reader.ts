import type { Stats } from 'node:fs';
import { isUnreadable, NOT_UTF8, reasonOf } from '../text-files.ts';
import type { Batch, Reading } from './contracts.ts';
import { linesAfter, type Progress, type Stretch, UNREAD } from './file-lines.ts';

export interface FilePosition extends Progress {
  readonly identity: string;
  /** The file as it then was needs no more reading. */
  readonly stamp?: string;
  readonly gone?: { readonly at: number; readonly from: string };
  /** A gzip file has taken this progress over. */
  readonly zipped?: true;
}

/** By path. A file that is gone is listed by its identity. */
export type FilePositions = Map<string, FilePosition>;

/** Differs whenever a file has been written or replaced. A new name leaves it as it is. */
export function stampOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs}`;
}

/** Stays the same when a file grows or is renamed. */
export function identityOf({ ino, birthtimeMs }: Stats): string {
  return `${ino} ${birthtimeMs}`;
}

/**
 * The lines of a file that are new and not blank. One that is broken is set aside until it changes, and one that the
 * system withholds until it is next asked for.
 */
export async function* readFile(
  path: string,
  stats: Stats,
  position: FilePositions,
  { setAside }: Reading,
  onWithheld = setAside,
): AsyncIterable<Batch<string>> {
  const identity = identityOf(stats);
  const onGrown = (line: number, record: string): void =>
    setAside({
      origin: `${path}:${line}`,
      reason: 'it grew after it had been read as the last line',
      record,
    });
  try {
    for await (const stretch of linesAfter(path, stats.size, position.get(path) ?? UNREAD, onGrown)) {
      position.set(path, { ...stretch.progress, identity, stamp: undefined });
      yield { ...usable(path, stretch, setAside), position };
    }
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    const fault = { origin: path, reason: reasonOf(error) };
    if (error.syscall) return onWithheld(fault);
    setAside(fault);
  }
  position.set(path, { ...(position.get(path) ?? UNREAD), identity, stamp: stampOf(stats) });
  yield { records: [], position };
}

function usable(
  path: string,
  { lines, first, damaged }: Stretch,
  setAside: Reading['setAside'],
): Batch<string> {
  const origin = (index: number): string => `${path}:${first + index}`;
  if (!damaged && !lines.some(isBlank)) return { records: lines, origin };
  const kept = [...lines.keys()].filter((index) => {
    const record = lines[index];
    if (!damaged || !record.includes('\uFFFD')) return !isBlank(record);
    setAside({ origin: origin(index), reason: NOT_UTF8, record });
    return false;
  });
  return { records: kept.map((index) => lines[index]), origin: (index) => origin(kept[index]) };
}

/** Most lines show by their first character that they are not. */
function isBlank(line: string): boolean {
  return line === '' || (line.charCodeAt(0) <= 0x20 && line.trim() === '');
}
