import type { Stats } from 'node:fs';
import { isUnreadable, NOT_UTF8, reasonOf } from '../text-files.ts';
import type { Batch, Reading } from './contracts.ts';
import { linesAfter, type Progress, UNREAD } from './file-lines.ts';

/** With a `stamp`, the file as it then was needs no more reading. */
export type FilePositions = Map<string, Progress & { readonly identity: string; readonly stamp?: string }>;

/** Differs whenever a file has been written or replaced. A new name leaves it as it is. */
export function stampOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs}`;
}

/** Stays the same when a file grows or is renamed. */
export function identityOf({ ino, birthtimeMs }: Stats): string {
  return `${ino} ${birthtimeMs}`;
}

/** The lines of a file that are new and not blank. One that cannot be read is set aside until it changes. */
export async function* readFile(
  path: string,
  stats: Stats,
  position: FilePositions,
  { setAside }: Reading,
): AsyncIterable<Batch<string>> {
  const identity = identityOf(stats);
  const onGrown = (line: number, record: string): void =>
    setAside({
      origin: `${path}:${line}`,
      reason: 'it grew after it had been read as the last line',
      record,
    });
  try {
    for await (const { lines, first, progress } of linesAfter(
      path,
      stats.size,
      position.get(path) ?? UNREAD,
      onGrown,
    )) {
      const records: string[] = [];
      const numbers: number[] = [];
      for (let index = 0; index < lines.length; index++) {
        const line = lines[index];
        if (line.includes('\uFFFD'))
          setAside({ origin: `${path}:${first + index}`, reason: NOT_UTF8, record: line });
        else if (line.trim() !== '') numbers[records.push(line) - 1] = first + index;
      }
      position.set(path, { ...progress, identity, stamp: undefined });
      yield { records, position, origin: (index) => `${path}:${numbers[index]}` };
    }
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    setAside({ origin: path, reason: reasonOf(error) });
  }
  position.set(path, { ...(position.get(path) ?? UNREAD), identity, stamp: stampOf(stats) });
  yield { records: [], position };
}
