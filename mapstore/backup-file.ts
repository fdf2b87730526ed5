import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline as pipe, type Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { pack, UnpackrStream } from 'msgpackr';
import type { Row } from './database.ts';
import { FORMAT } from './migrations.ts';
import { StoreError } from './store.ts';

export type Page = readonly [table: string, rows: readonly Row[]];

/** After this line come the pages, as MessagePack in one gzip member, whose checksum covers them all. */
const FIRST_LINE = `Omloop backup, format ${FORMAT}\n`;

/** The file appears whole, or not at all. It replaces an earlier backup, and no other file. */
export async function writeBackupFile(path: string, pages: AsyncIterable<Page>): Promise<void> {
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    const there = await beginningOf(path).catch((error) =>
      error.code === 'ENOENT' ? undefined : Promise.reject(error),
    );
    if (there !== undefined && formatIn(there) === undefined)
      throw new Error('it exists, and is not an Omloop backup');
    await pipeline(
      async function* () {
        for await (const page of pages) yield pack(page);
      },
      createGzip({ level: 3 }),
      async function* (packed) {
        yield FIRST_LINE;
        yield* packed;
      },
      createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true }),
    );
    await rename(partial, path);
    const folder = await open(dirname(path));
    await folder.sync().finally(() => folder.close());
  } catch (error) {
    await rm(partial, { force: true });
    throw failure('write', path, error);
  }
}

/** Reads the whole file, so that a fault in it shows before anything is written. */
export async function checkBackupFile(path: string): Promise<void> {
  try {
    const format = formatIn(await beginningOf(path));
    if (format === undefined) throw new Error('it is not an Omloop backup');
    if (format !== FORMAT) throw new Error(`it has format ${format}, and this Omloop reads format ${FORMAT}`);
    await finished(unzipped(path).resume());
  } catch (error) {
    throw failure('restore', path, error);
  }
}

export async function* readBackupFile(path: string): AsyncIterable<Page> {
  try {
    yield* pipe(unzipped(path), new UnpackrStream({ int64AsType: 'number' }), () => {});
  } catch (error) {
    throw failure('restore', path, error);
  }
}

function unzipped(path: string): Readable {
  return pipe(
    createReadStream(path, { start: FIRST_LINE.length }),
    createGunzip({ chunkSize: 2 ** 18 }),
    () => {},
  );
}

async function beginningOf(path: string): Promise<string> {
  return String(await buffer(createReadStream(path, { start: 0, end: 63 })));
}

function formatIn(beginning: string): number | undefined {
  const format = /^Omloop backup, format (\d+)\n./s.exec(beginning)?.[1];
  return format === undefined ? undefined : Number(format);
}

function failure(verb: string, path: string, error: unknown): StoreError {
  if (error instanceof StoreError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  const reason = code?.startsWith('Z_') ? `it is cut short or damaged (${message})` : message;
  return new StoreError('data', `cannot ${verb} ${path}: ${reason}`, error);
}
