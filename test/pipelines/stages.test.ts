import { join } from 'node:path';
import { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Grid } from '../../grid/index.ts';
import { Handover } from '../../pipelines/stages/handover.ts';
import { callback, count, from, gridMap, log, mean, sum, words } from '../../src/pipelines.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { given, latest, ran, start } from './running.ts';

const counted = (source) =>
  from(source)
    .groupBy((word) => word)
    .aggregate(count());

test('records pass through the stages in order', async () => {
  const flow = from(given([['a bb', 'ccc'], ['dd']]))
    .flatMap((line) => line.split(' ').values())
    .filter((word) => word.length > 1)
    .map((word) => word.toUpperCase());

  expect(await ran(flow)).toMatchObject({
    batches: [['BB', 'CCC'], ['DD']],
    summary: { read: 3, written: 3, setAside: 0 },
  });
});

test('endless input gives the totals that changed after each batch, and finite input gives each once', async () => {
  const input = [['a', 'b', 'a'], ['b']];

  expect((await ran(counted(given(input)))).batches.map(latest)).toEqual([{ a: 2, b: 1 }, { b: 2 }]);
  expect((await ran(counted(given(input, true)))).batches.map(latest)).toEqual([{ a: 2, b: 2 }]);
});

test('a list is a key, and an object is refused', async () => {
  const { output } = await ran(counted(given([[['a', 1], ['a', 1], 'a,1', ['a', '1']]])));

  expect(output.map(({ value }) => value)).toEqual([2, 1, 1]);
  await expect(ran(counted(given([[{}]])))).rejects.toThrow('a key must be text');
});

test('totals equal a recount, for keys of any length and alphabet', async () => {
  const texts = fc.string({ unit: fc.constantFrom('a', 'b', '\0', '\x80', 'š'), maxLength: 14, size: 'max' });
  const keys = fc.oneof(
    texts,
    fc.stringMatching(/^[ab]{0,18}$/),
    fc.nat(3),
    fc.constantFrom('1', null, true),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(keys, { maxLength: 300, size: 'max' }), async (input) => {
      const { output } = await ran(counted(given([input])));
      const groups = [...Map.groupBy(input, (key) => key)];
      expect(output).toEqual(groups.map(([key, { length }]) => ({ key, value: length })));
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('a key that is undefined is set aside, and null is a group', async () => {
  const lines = from(given([[{ line: 'A' }, {}, { line: null }]])).groupBy(({ line }) => line);

  expect(await ran(lines.aggregate(count()))).toMatchObject({
    output: [{ key: 'A' }, { key: null }],
    faults: [{ origin: '0:1', reason: expect.stringContaining('its key is undefined') }],
  });
});

test('a value that is no number spoils no sum or mean', async () => {
  const all = from(given([[1, undefined, 5]])).groupBy(() => 'all');

  expect(latest((await ran(all.aggregate(sum((value) => value)))).output)).toEqual({ all: 6 });
  expect(await ran(all.aggregate(mean((value) => value)))).toMatchObject({
    output: [{ value: 3 }],
    faults: [{ origin: '0:1' }],
  });
});

test('a broken record is named and set aside, and the rest go on', async () => {
  const { output, faults } = await ran(
    from(given([['1', '{', '3']])).map((line) => JSON.parse(line), 'parse'),
  );

  expect(output).toEqual([1, 3]);
  expect(faults).toMatchObject([{ stage: 'parse', origin: '0:1', record: '{' }]);
});

test('an error names its own stage, and not one before it', async () => {
  const nameOf = (unit) => unit.name;
  const flow = from(given([[{}, null]]))
    .filter(() => true)
    .map(nameOf);

  await expect(ran(flow)).rejects.toThrow(/^stage "2 map nameOf" failed on 0:1: Cannot read/);
  expect(() => flow.filter(async () => false)).toThrow('stage "3 filter" needs a function that is not async');
});

test('a slow sink holds the source back', async () => {
  let [made, taken, furthest] = [0, 0, 0];
  const source = {
    name: 'fast',
    async *read() {
      while (made < 50) yield { records: [made++] };
    },
  };
  const slow = new Writable({
    write(_line, _encoding, done) {
      furthest = Math.max(furthest, made - taken++);
      void setImmediate().then(() => done());
    },
  });

  await from(source).to(log(slow)).run();

  expect([taken, furthest]).toEqual([50, 1]);
});

test('a batch that was offered fails to its giver, and the run goes on', async () => {
  const source = new Handover('pushed');
  const { output } = start(from(source).map((unit) => unit.name));

  await expect(source.offer({ records: [null] })).rejects.toThrow(TypeError);
  await source.offer({ records: [{ name: '9547' }] });

  expect(output).toEqual(['9547']);
});

test('a map comes back from the checkpoint, and no record counts twice', async () => {
  const checkpoint = join(scratchFolder(), 'job');
  const run = async (input) => {
    const grid = new Grid();
    const map = grid.map('words')();
    await counted(given(input)).to(gridMap(grid, map)).run({ checkpoint });
    return Object.fromEntries(map.query());
  };

  expect(await run([['a', 'b']])).toEqual({ a: 1, b: 1 });
  expect(await run([['a', 'b'], ['b']])).toEqual({ a: 1, b: 2 });
});

test('a checkpoint is refused if it is in use, of another pipeline, or no checkpoint', async () => {
  const checkpoint = join(scratchFolder(), 'job');
  const source = new Handover('pushed');
  const first = start(counted(source), { checkpoint });
  await source.give({ records: ['a'] });

  await expect(ran(counted(source), { checkpoint })).rejects.toThrow('another run is using it');
  await first.stop();
  await expect(ran(from(source), { checkpoint })).rejects.toThrow('is of another pipeline (pushed > totals');
  await expect(
    ran(from(source), { checkpoint: scratchFile('notes', 'my notes '.repeat(99)) }),
  ).rejects.toThrow('not a database');
});

test('the graph quotes the names of stages', () => {
  const graph = from(given([]))
    .map(String, 'say "a\\"\n')
    .to(callback(() => {}))
    .graph();

  expect(graph).toContain('n1 [label="say \\"a\\\\\\" ", shape=box];');
  expect(graph).toContain('n1 -> n2;');
});

test('words are the runs of letters and digits, in lower case', () => {
  expect(words('Deur 3: GEÏSOLEERD, gei\u0308soleerd')).toEqual(['deur', '3', 'geïsoleerd', 'geïsoleerd']);
  fc.assert(
    fc.property(fc.string({ size: 'medium' }), (text) => {
      expect(words(text)).toEqual(text.toLowerCase().match(/[a-z0-9]+/g) ?? []);
    }),
    { seed: 1, numRuns: 300 },
  );
});
