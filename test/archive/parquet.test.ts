import { execFile } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  globSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openDuckDb } from '../../pipelines/archive/duckdb.ts';
import { openParquet } from '../../pipelines/archive/parquet.ts';
import { currentFiles, receiptOf } from '../../pipelines/archive/parquet-files.ts';
import { MAX_RAW_BYTES } from '../../pipelines/archive/record.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { archiveContract } from './contract.ts';
import { batches, DAY, keysOf, readAll, record } from './records.ts';

const NEXT = '2027-01-05';

async function opened(folder = join(scratchFolder(), 'default')) {
  const archive = await openParquet(folder);
  onTestFinished(() => archive.close());
  const files = (day = DAY) =>
    globSync(`day=${day}/*/*`, { cwd: folder })
      .map((name) => join(folder, name))
      .sort();
  return { archive, folder, files };
}

async function oneByOne(archive, records) {
  for (const each of records) await archive.write([each]);
}

describe('in a folder with an awkward name', () =>
  archiveContract(() => {
    const folder = join(scratchFolder(), `it's "[a]*?" é`, 'site=x', 'default');
    return () => openParquet(folder);
  }));

test('any Parquet reader can query the files, and only their owner can open them', async () => {
  const { archive, folder, files } = await opened();
  expect(await archive.days()).toEqual([]);
  expect(existsSync(folder)).toBe(false);
  await archive.write([record(1, 0, { stream: "../o'dd.*", unitType: 'ICM4', trips: ['3020'] })]);

  await using database = await openDuckDb();
  const ask = async (sql) => (await database.connection.runAndReadAll(sql)).getRowsJS();
  const glob = `'${folder}/*/*/*.parquet'`;
  expect(await ask(`SELECT day::TEXT, kind, stream, unit_type, trips, typeof(time) FROM ${glob}`)).toEqual([
    [DAY, 'event', "../o'dd.*", 'ICM4', ['3020'], 'TIMESTAMP WITH TIME ZONE'],
  ]);
  expect(await ask(`SELECT DISTINCT compression FROM parquet_metadata(${glob})`)).toEqual([['ZSTD']]);
  expect([folder, ...files()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  await expect(ask("FROM 'http://127.0.0.1:1/a.parquet'")).rejects.toThrow(/extension/);
});

test('a writer that comes late fills the gaps between files', async () => {
  const { archive } = await opened();
  await oneByOne(archive, [record(3), record(6)]);
  await archive.write(batches(1, 8));
  expect(await readAll(archive)).toEqual(batches(1, 8));
});

test('three processes that write at once leave each record in one file', async () => {
  const { archive, files, folder } = await opened();
  const program = `
    import { openParquet } from ${JSON.stringify(import.meta.resolve('../../pipelines/archive/parquet.ts'))};
    import { batches } from ${JSON.stringify(import.meta.resolve('./records.ts'))};
    const [archive, all, size] = [await openParquet(process.argv[1]), batches(1, 100, 3), +process.argv[2]];
    for (let at = 0; at < all.length; at += size) await archive.write(all.slice(at, at + size));`;
  await Promise.all(
    ['5', '7', '11'].map((size) => promisify(execFile)(process.execPath, ['-e', program, folder, size])),
  );
  expect(await readAll(archive)).toEqual(batches(1, 100, 3));
  expect(currentFiles(folder, DAY, 'event').map(({ path }) => path)).toEqual(files());
});

test('a finished day is merged into a file for each stream, under a reader, and can still be added to', async () => {
  const { archive, files } = await opened();
  const all = [...batches(1, 4), ...batches(1, 3, 1, { stream: 'b' })];
  await oneByOne(archive, [...all, ...batches(5, 6, 1, { day: NEXT })]);
  const seen = [];
  for await (const page of archive.read({ day: DAY, kind: 'event' })) {
    if (seen.length === 0) await oneByOne(archive, [record(5)]);
    seen.push(...page);
    await archive.mergeBefore(NEXT);
  }

  expect(seen).toEqual(all.toSpliced(4, 0, record(5)));
  expect([files().length, files(NEXT).length]).toEqual([2, 2]);
  await archive.write(batches(1, 6));
  expect(await readAll(archive, { stream: 'a' })).toEqual(batches(1, 6));
});

test('a merge that was killed shows nothing twice, and the next one clears up', async () => {
  const { archive, files, folder } = await opened();
  await oneByOne(archive, batches(1, 3));
  const [left] = files();
  const bytes = readFileSync(left);
  await archive.mergeBefore(NEXT);
  writeFileSync(left, bytes);
  const [old, young] = [1, 2].map(() => join(folder, `.${crypto.randomUUID()}.partial`));
  for (const partial of [old, young]) writeFileSync(partial, 'PAR1');
  utimesSync(old, 0, 0);

  expect(await readAll(archive)).toEqual(batches(1, 3));
  await archive.mergeBefore(NEXT);
  expect([left, old, young].map(existsSync)).toEqual([false, false, true]);
});

test('no file grows beyond what fits in memory, by writing or by merging', async () => {
  const { archive, files } = await opened();
  const all = batches(1, 130, 1, { raw: Buffer.alloc(MAX_RAW_BYTES) });
  await archive.write(all);
  await archive.mergeBefore(NEXT);
  expect(files()).toHaveLength(2);
  expect(keysOf(await readAll(archive, { brief: true }))).toEqual(keysOf(all));
});

test.each([
  ['cut short', (path) => truncateSync(path, 300)],
  ['emptied', (path) => truncateSync(path)],
  ['damaged inside', (path) => writeFileSync(path, readFileSync(path).fill(255, 4, 200))],
])('a file that is %s is named, and holds up no writing and no other day', async (_, damage) => {
  const { archive, files } = await opened();
  await oneByOne(archive, [...batches(1, 3), ...batches(4, 5, 1, { day: NEXT })]);
  const path = files()[1];
  damage(path);

  await expect(readAll(archive)).rejects.toThrow(`cannot read ${path}`);
  await expect(archive.mergeBefore('2027-01-06')).rejects.toThrow(`cannot read ${path}`);
  expect([files().length, files(NEXT).length]).toEqual([3, 1]);
  await archive.write([record(6)]);
  expect(await readAll(archive, { fromBatch: 3 })).toEqual([record(3), record(6)]);
});

test('a lost file is named until it is given up, and is not removed if it comes back after a merge', async () => {
  const { archive, files } = await opened();
  await oneByOne(archive, batches(1, 3));
  const path = files()[1];
  renameSync(path, `${path}.away`);
  await expect(readAll(archive)).rejects.toThrow(`${path} is missing`);
  await expect(archive.mergeBefore(NEXT)).rejects.toThrow(`${path} is missing`);
  rmSync(receiptOf(path));
  await archive.mergeBefore(NEXT);
  renameSync(`${path}.away`, path);

  await expect(archive.mergeBefore(NEXT)).rejects.toThrow(`${path} came after its neighbours`);
  expect(files()).toContain(path);
});

test('a Parquet file that is not ours is named, and other files are left alone', async () => {
  const { archive, files } = await opened();
  await archive.write([record(1)]);
  const [path] = files();
  for (const name of ['.DS_Store', 'notes.txt']) writeFileSync(join(path, '..', name), '');
  expect(await readAll(archive)).toHaveLength(1);

  const copy = path.replace('.parquet', ' (1).parquet');
  copyFileSync(path, copy);
  await archive.write([record(2)]);
  await expect(readAll(archive)).rejects.toThrow(`${copy} is not one of the archive's files`);
});

test('a place that cannot be a folder is named', async () => {
  const { archive, folder } = await opened(join(scratchFile('file', ''), 'default'));
  await expect(archive.write([record(1)])).rejects.toThrow(`cannot write to ${folder}: ENOTDIR`);
});
