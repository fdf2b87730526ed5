import { createReadStream } from 'node:fs';
import { crc32 } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { Refusal } from '../../domain/refusal.ts';
import { LineSplitter, unpacked } from '../text-files.ts';

/** How much of a file has been read. */
export interface Progress {
  readonly lines: number;
  /** The bytes that those lines came from, once unzipped, and their checksum: they tell a file that grew from another. */
  readonly bytes: number;
  readonly checksum: number;
  /** The length of the last line, if it had no end. */
  readonly unended?: number;
}

export interface Stretch {
  readonly lines: string[];
  /** The number of the first. */
  readonly first: number;
  /** Some line may hold what could not be decoded. */
  readonly damaged: boolean;
  readonly progress: Progress;
}

export const GZIP_NAME = /\.gz$/i;

export const UNREAD: Progress = { lines: 0, bytes: 0, checksum: 0 };

/** Small enough for its lines to be done with before the collector has to move them. */
const CHUNK_BYTES = 2 ** 16;

/** The lines after those that were read before, within the first `size` bytes. `onGrown` is told of a line read too soon. */
export async function* linesAfter(
  path: string,
  size: number,
  before: Progress,
  onGrown: (line: number, text: string) => void,
): AsyncIterable<Stretch> {
  // A gzip file shows only at its end that it is whole.
  if ((before.bytes > 0 || GZIP_NAME.test(path)) && !(await beginsWith(path, size, before)))
    throw new Refusal('it was changed after it had been read; put what is new in a file of another name');
  let splitter: LineSplitter | undefined;
  let { lines: count, bytes, checksum } = UNREAD;
  const stretch = (lines: string[], unended?: number): Stretch => {
    const known = before.lines - count;
    const last = lines[known - 1];
    if (before.unended && last?.length > before.unended) onGrown(before.lines, last);
    count += lines.length;
    const progress =
      count < before.lines || bytes < before.bytes ? before : { lines: count, bytes, checksum, unended };
    const fresh = known > 0 ? lines.slice(known) : lines;
    return { lines: fresh, first: count - fresh.length + 1, damaged: splitter?.damaged ?? false, progress };
  };
  for await (const chunk of chunksOf(path, size)) {
    splitter ??= splitterFor(chunk);
    bytes += chunk.length;
    checksum = crc32(chunk, checksum);
    yield stretch(splitter.split(chunk));
  }
  const rest = splitter?.end();
  if (rest) yield stretch([rest], rest.length);
}

export async function* chunksOf(path: string, size: number): AsyncIterable<Buffer> {
  if (size === 0) return;
  const file = createReadStream(path, { end: size - 1, highWaterMark: CHUNK_BYTES });
  try {
    yield* unpacked(file);
  } finally {
    file.destroy();
  }
}

/** It reads to the end, and so fails on a gzip file that is not whole. */
export async function beginsWith(path: string, size: number, before: Progress): Promise<boolean> {
  let [left, checksum] = [before.bytes, 0];
  for await (const chunk of chunksOf(path, size)) {
    if (left > 0) checksum = crc32(chunk.subarray(0, left), checksum);
    left -= chunk.length;
  }
  return left <= 0 && checksum === before.checksum;
}

function splitterFor(start: Buffer): LineSplitter {
  const encoding = getBOMEncoding(start);
  if (!encoding && start.subarray(0, 512).includes(0))
    throw new Refusal('it is not text, or is UTF-16 with no byte order mark');
  return new LineSplitter(encoding ?? 'utf-8');
}
