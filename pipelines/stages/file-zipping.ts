// A file that is gzipped comes back with another name and identity, and must not count again.

import type { Stats } from 'node:fs';
import { basename, parse } from 'node:path';
import { crc32 } from 'node:zlib';
import { isUnreadable, reasonOf } from '../text-files.ts';
import type { Reading } from './contracts.ts';
import { beginsWith, chunksOf, GZIP_NAME, type Progress } from './file-lines.ts';
import { type FilePosition, type FilePositions, identityOf, stampOf } from './file-reader.ts';

type Present = ReadonlyMap<string, Stats>;

/** Lets each new gzip file go on from the file that it was made of. Gives those that are not to be read for now. */
export async function followZipping(
  position: FilePositions,
  present: Present,
  setAside: Reading['setAside'],
): Promise<Set<string>> {
  const identities = new Set(present.values().map(identityOf));
  const gone = new Map(position.entries().filter(([, { identity }]) => !identities.has(identity)));
  const copies = new Set<string>();
  for (const [path, stats] of present) {
    if (!GZIP_NAME.test(path) || !isNew(stats, position.get(path))) continue;
    try {
      if (await succeeds(path, stats, gone, position)) continue;
      if (await isCopy(path, stats, present, position)) copies.add(path);
    } catch (error) {
      if (!isUnreadable(error)) throw error;
      // A broken file is named when it is read. One that is withheld may yet prove to be a copy.
      if (!error.syscall) continue;
      copies.add(path);
      if (error.code !== 'ENOENT') setAside({ origin: path, reason: reasonOf(error) });
    }
  }
  return copies;
}

function isNew(stats: Stats, known: FilePosition | undefined): boolean {
  return known?.identity !== identityOf(stats) || (known.bytes === 0 && known.stamp !== stampOf(stats));
}

/** Takes over the progress of a file that is gone. Equal content alone does not make it that file. */
async function succeeds(
  path: string,
  stats: Stats,
  gone: FilePositions,
  position: FilePositions,
): Promise<boolean> {
  const related = gone.entries().filter(([key, { gone, bytes, stamp, zipped }]) => {
    const from = gone?.from ?? key;
    if (bytes === 0 || zipped || GZIP_NAME.test(from)) return false;
    return isNamedAfter(path, from) || stamp?.endsWith(` ${stats.mtimeMs}`);
  });
  for (const [key, progress] of [...related].sort(([, a], [, b]) => b.bytes - a.bytes)) {
    if (!(await beginsWith(path, stats.size, progress))) continue;
    gone.delete(key);
    position.delete(key);
    position.set(path, { ...progress, identity: identityOf(stats), stamp: undefined, gone: undefined });
    return true;
  }
  return false;
}

/** As `reports.txt.1.gz` and `reports-20270104.txt.gz` are after `reports.txt`. */
function isNamedAfter(path: string, from: string): boolean {
  return new RegExp(`^${RegExp.escape(parse(from).name)}[._-]`).test(basename(path));
}

/** Whether the plain file beside it has all its lines, as while gzip is at work. That one is then read for both. */
async function isCopy(
  path: string,
  stats: Stats,
  present: Present,
  position: FilePositions,
): Promise<boolean> {
  const plain = path.replace(GZIP_NAME, '');
  const beside = present.get(plain);
  if (!beside) return false;
  const [written, isWhole] = await writtenOf(path, stats);
  if (!(await beginsWith(plain, beside.size, written))) return false;
  const progress = position.get(plain);
  if (isWhole && progress?.stamp === stampOf(beside)) {
    position.set(path, { ...progress, identity: identityOf(stats), stamp: stampOf(stats) });
    position.set(plain, { ...progress, zipped: true });
  }
  return true;
}

/** What a gzip file holds so far. */
async function writtenOf(path: string, { size }: Stats): Promise<[Progress, isWhole: boolean]> {
  let [bytes, checksum, isWhole] = [0, 0, size > 0];
  try {
    for await (const chunk of chunksOf(path, size)) {
      bytes += chunk.length;
      checksum = crc32(chunk, checksum);
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'Z_BUF_ERROR') throw error;
    isWhole = false;
  }
  return [{ lines: 0, bytes, checksum }, isWhole];
}
