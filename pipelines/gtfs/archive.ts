import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { createInflateRaw } from 'node:zlib';
import yauzl from 'yauzl';
import { Refusal } from '../../domain/refusal.ts';

const MAX_UNZIPPED_GB = 8;
const CHUNK_BYTES = 120_000;
const DEFLATED = 8;
const NEEDED_FILES = ['agency.txt', 'routes.txt', 'stops.txt', 'trips.txt', 'stop_times.txt'];
const TODS_FILE = /^(.+_supplement|run_events|employee_run_dates|vehicle_assignments)\.txt$/;

export interface FeedFile {
  /** Unzipped, as the zip declares it. */
  readonly bytes: number;
  open(): Promise<Readable>;
}

/** The files of one feed, by name. */
export type FeedFiles = ReadonlyMap<string, FeedFile>;

/** Lends the files of a zip or folder to `read`. Every refusal then starts with the feed's path. */
export async function withFeedFiles<T>(path: string, read: (files: FeedFiles) => Promise<T>): Promise<T> {
  let zip: yauzl.ZipFile | undefined;
  const unreadable = (error: Error): never => {
    throw new Refusal(`cannot be read as a GTFS zip or folder: ${error.message}`);
  };
  try {
    const isFolder = (await stat(path).catch(unreadable)).isDirectory();
    if (!isFolder) zip = await yauzl.openPromise(path, { autoClose: false }).catch(unreadable);
    return await read(feedAmong(await (zip ? listZip(zip) : listFolder(path)).catch(unreadable)));
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(`${path}: ${error.message}`) : error;
  } finally {
    zip?.close();
  }
}

async function listZip(zip: yauzl.ZipFile): Promise<FeedFiles> {
  const files = new Map<string, FeedFile>();
  for await (const entry of zip.eachEntry()) {
    files.set(entry.fileName, {
      bytes: entry.uncompressedSize,
      open: () => unzip(zip, entry),
    });
  }
  return files;
}

/** Inflates in larger chunks than yauzl would, as each one is a round trip to another thread. */
async function unzip(zip: yauzl.ZipFile, entry: yauzl.Entry): Promise<Readable> {
  if (entry.compressionMethod !== DEFLATED || entry.isEncrypted()) return zip.openReadStreamPromise(entry);
  const deflated = await zip.openReadStreamPromise(entry, { decodeFileData: false });
  // An error reaches the reader through the last stream.
  return pipeline(deflated, createInflateRaw({ chunkSize: CHUNK_BYTES }), () => {});
}

async function listFolder(folder: string): Promise<FeedFiles> {
  const files = new Map<string, FeedFile>();
  for (const name of await readdir(folder)) {
    if (!name.endsWith('.txt')) continue;
    const path = join(folder, name);
    files.set(name, {
      bytes: (await stat(path)).size,
      open: async () => createReadStream(path, { highWaterMark: CHUNK_BYTES }),
    });
  }
  return files;
}

/** The feed is the folder that holds stop_times.txt, wherever in the zip that is. */
function feedAmong(all: FeedFiles): FeedFiles {
  const names = [...all.keys()].map((path) => posix.basename(path));
  const absent = NEEDED_FILES.filter((name) => !names.includes(name));
  if (absent.length > 0 && names.some((name) => TODS_FILE.test(name))) {
    throw new Refusal(
      `has TODS files but no ${absent.join(', ')}; put them in one folder or zip with the GTFS feed that they add to`,
    );
  }
  const homes = [...all.keys()]
    .filter((path) => posix.basename(path) === 'stop_times.txt' && !path.startsWith('__MACOSX/'))
    .map((path) => posix.dirname(path));
  if (homes.length === 0) {
    const inner = [...all.keys()].filter((path) => path.endsWith('.zip'));
    throw new Refusal(`stop_times.txt is missing${inner.length ? `; unpack ${inner.join(' or ')}` : ''}`);
  }
  if (homes.length > 1 && !homes.includes('.')) {
    throw new Refusal(`holds several feeds (${homes.join(', ')}); unpack it and name one`);
  }
  const home = homes.length > 1 ? '.' : homes[0];
  const files = [...all].filter(([path]) => posix.dirname(path) === home);
  if (files.reduce((sum, [, file]) => sum + file.bytes, 0) > MAX_UNZIPPED_GB * 1e9) {
    throw new Refusal(`is over ${MAX_UNZIPPED_GB} GB when unzipped`);
  }
  return new Map(files.map(([path, file]) => [posix.basename(path), file]));
}
