import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { LineSplitter } from '../../pipelines/text-files.ts';
import { count, files, from, tumbling, watchedFolder } from '../../src/pipelines.ts';
import { scratchFolder } from '../scratch.ts';
import { ran, start } from './running.ts';

const AT_ONCE = { settleSeconds: 0 };
const SOON = { settleSeconds: 0.02 };
const soon = (get) => expect.poll(get, { timeout: 20_000, interval: 10 });

function folderOf(contents = {}) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  const named = (faults) => faults.map(({ origin, reason }) => `${relative(folder, origin)}: ${reason}`);
  return { folder, named, path: (name) => join(folder, name) };
}

function gzip(from, to = `${from}.gz`) {
  writeFileSync(to, gzipSync(readFileSync(from)));
  rmSync(from);
}

/** Gives the function that runs a job over the folder again, and gives its new lines. */
function jobOver(folder, match?) {
  const checkpoint = join(scratchFolder(), 'job');
  return async () => {
    const { output, faults } = await ran(from(files(folder, { ...AT_ONCE, match })), { checkpoint });
    expect(faults).toEqual([]);
    return output.toSorted();
  };
}

test('files are read as people save them', async () => {
  const { folder } = folderOf({
    'a.txt': '\uFEFFé1\r\n\r\né2\r\n',
    'b.TXT': Buffer.from('\uFEFFé3\r\né4', 'utf16le'),
    'c.txt': Buffer.from('\uFEFFé5\r', 'utf16le').swap16(),
    'd/e.txt.gz': gzipSync('é6\n'),
    'empty.txt': '',
    '.hidden.txt': 'no',
    'f.txt.part': 'no',
    'g.csv': 'no',
  });

  expect(await ran(from(files(folder, { ...AT_ONCE, match: '*.txt*' })))).toMatchObject({
    output: ['é1', 'é2', 'é3', 'é4', 'é5', 'é6'],
    faults: [],
  });
});

test('lines do not depend on where the chunks end', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', 'é', '🚆', '\r', '\n') });
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 5 }), (text, size) => {
      const [bytes, splitter, lines] = [Buffer.from(`\uFEFF${text}`), new LineSplitter('utf-8'), []];
      for (let at = 0; at < bytes.length; at += size)
        lines.push(...splitter.split(bytes.subarray(at, at + size)));
      expect([...lines, splitter.end()]).toEqual(text.split(/\r\n|\r|\n/));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a broken line or file is named and set aside, and the job goes on', async () => {
  const { folder, named } = folderOf({
    'a.jsonl': Buffer.from('1\n\n{\n"é"\n2\n', 'latin1'),
    'b.gz': gzipSync('3\n'.repeat(500_000)).subarray(0, -20),
    'c.zip': 'PK\x03\x04\0\0',
    'd.jsonl': '4',
  });

  const { output, faults } = await ran(from(files(folder, AT_ONCE)).map((line) => JSON.parse(line)));

  expect(output).toEqual([1, 2, 4]);
  expect(named(faults)).toEqual([
    'a.jsonl:4: the text is not UTF-8; save the file as UTF-8',
    expect.stringMatching(/^a.jsonl:3: .*JSON/),
    'b.gz: not valid gzip: unexpected end of file',
    'c.zip: it is not text, or is UTF-16 with no byte order mark',
  ]);
});

test('a folder that is not there is refused', async () => {
  for (const source of [files, watchedFolder])
    await expect(ran(from(source(join(scratchFolder(), 'typo'))))).rejects.toThrow(
      /cannot read .*typo: there is no such/,
    );
});

test('a later run reads only what is new, and names what was changed or read too soon', async () => {
  const { folder, path, named } = folderOf({ a: '1\n', b: '2\n', c: '3\n', d: 'ha', e: '4' });
  const checkpoint = join(scratchFolder(), 'job');
  const flow = from(files(folder, AT_ONCE));
  await ran(flow, { checkpoint });
  appendFileSync(path('a'), '5\n');
  writeFileSync(path('b'), 'other\n');
  appendFileSync(path('d'), 'lf\n6\n');
  appendFileSync(path('e'), '\n7\n');

  const { output, faults } = await ran(flow, { checkpoint });

  expect(output).toEqual(['5', '6', '7']);
  expect(named(faults)).toEqual([
    'b: it was changed after it had been read; put what is new in a file of another name',
    'd:1: it grew after it had been read as the last line',
  ]);
  expect(await ran(flow, { checkpoint })).toMatchObject({ output: [], faults: [] });
});

test('a file that keeps growing is not read until it has stopped', async () => {
  const { folder, path, named } = folderOf({ growing: 'a' });
  const writing = setInterval(() => appendFileSync(path('growing'), 'a'), 1);
  onTestFinished(() => clearInterval(writing));
  const watching = start(from(watchedFolder(folder, { settleSeconds: 0.1 })));
  writeFileSync(path('whole'), 'b\n');

  const batch = await ran(from(files(folder, { settleSeconds: 0.1 })));
  await soon(() => watching.output).toEqual(['b']);
  clearInterval(writing);
  appendFileSync(path('growing'), 'z\n');

  expect([batch.output, named(batch.faults)]).toEqual([['b'], ['growing: it is still being written']]);
  await soon(() => watching.output).toEqual(['b', expect.stringMatching(/^a+z$/)]);
});

test('a watched folder follows a log that is rotated, and a broken file that is mended', async () => {
  const packed = gzipSync('4\n');
  const { folder, path } = folderOf({ log: '1\n', 'z.gz': packed.subarray(0, 15) });
  const { output, faults } = start(from(watchedFolder(folder, SOON)));
  await soon(() => [output, faults.length]).toEqual([['1'], 1]);

  appendFileSync(path('log'), '2\n');
  renameSync(path('log'), path('log.1'));
  writeFileSync(path('log'), '3\n');
  writeFileSync(path('z.gz'), packed);

  await soon(() => output.toSorted()).toEqual(['1', '2', '3', '4']);
  expect(faults).toHaveLength(1);
});

test('a file that is away for a while is not read twice, and a new one may take its name', async () => {
  const { folder, path } = folderOf({ a: '1\n', b: '2\n' });
  const { output, faults } = start(from(watchedFolder(folder, SOON)));
  await soon(() => output.toSorted()).toEqual(['1', '2']);

  for (const name of ['a', 'b']) renameSync(path(name), path(`.${name}`));
  writeFileSync(path('c'), '3\n');
  await soon(() => output).toContain('3');
  renameSync(path('.a'), path('a'));
  writeFileSync(path('b'), '4\n');

  await soon(() => output).toContain('4');
  expect([output.toSorted(), faults]).toEqual([['1', '2', '3', '4'], []]);
});

test('a second run adds to the windows of the first, and follows a file that was renamed', async () => {
  const { folder, path } = folderOf({ a: '1\n11\n' });
  const checkpoint = join(scratchFolder(), 'job');
  const flow = from(files(folder, AT_ONCE))
    .groupBy(() => 'all')
    .window(tumbling(10, { time: Number }))
    .aggregate(count());
  await ran(flow, { checkpoint });
  appendFileSync(path('a'), '12\n');
  renameSync(path('a'), path('b'));

  expect(await ran(flow, { checkpoint })).toMatchObject({
    output: [{ start: 10, value: 2, final: true }],
    faults: [],
  });
});

test('a log that is rotated and gzipped between runs counts once, also where the days are alike', async () => {
  const { folder, path } = folderOf({ 'reports.txt': '1\n' });
  const run = jobOver(folder);
  expect(await run()).toEqual(['1']);

  for (const _day of [1, 2]) {
    appendFileSync(path('reports.txt'), '2\n');
    rmSync(path('reports.txt.1.gz'), { force: true });
    gzip(path('reports.txt'), path('reports.txt.1.gz'));
    writeFileSync(path('reports.txt'), '3\n');

    expect(await run()).toEqual(['2', '3']);
  }
  gzip(path('reports.txt'), path('reports.txt.0.gz'));
  writeFileSync(path('reports.txt.00.gz'), gzipSync('3\n'));
  expect([await run(), await run()]).toEqual([['3'], []]);
});

test('a log that is gzipped one rotation later counts once', async () => {
  const { folder, path } = folderOf({ 'log.1': '1\n', log: '2\n' });
  const run = jobOver(folder);
  expect(await run()).toEqual(['1', '2']);

  gzip(path('log.1'), path('log.2.gz'));
  renameSync(path('log'), path('log.1'));
  writeFileSync(path('log'), '3\n');

  expect(await run()).toEqual(['3']);
});

test.each([
  [renameSync, 'a.log.1'],
  [gzip, 'a.log.1.gz'],
])('a log is followed when it is rotated out of the names that match, by %o to %s', async (rotate, name) => {
  const { folder, path } = folderOf({ 'a.log': '1\n', notes: 'x\n', 'notes.gz': gzipSync('x\n') });
  const run = jobOver(folder, '*.log');
  expect(await run()).toEqual(['1']);

  appendFileSync(path('a.log'), '2\n');
  rotate(path('a.log'), path(name));
  writeFileSync(path('a.log'), '3\n');

  expect([await run(), await run()]).toEqual([['2', '3'], []]);
});

test('a file counts once while its gzip lies beside it, half written or whole', async () => {
  const packed = gzipSync('1\n2\n');
  const { folder, path } = folderOf({ a: '1\n', b: '3\n', 'b.gz': gzipSync('3\n') });
  const run = jobOver(folder);
  expect(await run()).toEqual(['1', '3']);

  appendFileSync(path('a'), '2\n');
  writeFileSync(path('a.gz'), packed.subarray(0, -9));
  expect(await run()).toEqual(['2']);

  writeFileSync(path('a.gz'), packed);
  appendFileSync(path('b'), '4\n');
  expect(await run()).toEqual(['4']);

  for (const name of ['a', 'b']) rmSync(path(name));
  expect(await run()).toEqual([]);
});

test('a gzip of another name goes on from a file only if it has kept its time', async () => {
  const { folder, path } = folderOf({ a: '1\n', b: '2\n', c: '3\n', d: '4\n' });
  for (const name of ['a', 'b', 'c']) utimesSync(path(name), 1000, 1000);
  const run = jobOver(folder);
  await run();

  gzip(path('a'), path('old.gz'));
  utimesSync(path('old.gz'), 1000, 1000);
  gzip(path('b'), path('beta.gz'));
  writeFileSync(path('c.1.gz'), gzipSync('3\n'));
  writeFileSync(path('d.gz'), gzipSync('5\n'));

  expect(await run()).toEqual(['2', '3', '5']);
});

test('a watched log that is rotated and then gzipped counts once', async () => {
  const { folder, path } = folderOf({ log: '1\n' });
  const { output, faults } = start(from(watchedFolder(folder, SOON)));
  const seenAfter = (line) => {
    appendFileSync(path('z'), `${line}\n`);
    return soon(() => output).toContain(line);
  };
  await seenAfter('a');

  renameSync(path('log'), path('log.1'));
  writeFileSync(path('log'), '2\n');
  writeFileSync(path('log.1.gz'), gzipSync('1\n'));
  await seenAfter('b');
  rmSync(path('log.1'));
  appendFileSync(path('log'), '3\n');
  renameSync(path('log.1.gz'), path('log.2.gz'));
  gzip(path('log'), path('log.1.gz'));
  writeFileSync(path('log'), '4\n');
  await seenAfter('c');

  await soon(() => [output.toSorted().join(''), faults]).toEqual(['1234abc', []]);
});
