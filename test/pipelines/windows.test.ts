import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Chain } from '../../pipelines/stages/chain.ts';
import { count, from, log, sliding, tumbling } from '../../src/pipelines.ts';
import { given, ran } from './running.ts';

const time = (seconds) => seconds;
const counted = (source, windows) =>
  from(source)
    .groupBy(() => 'all')
    .window(windows)
    .aggregate(count());
const told = (totals) =>
  totals.map(({ start, end, value, final }) => `${start}-${end}: ${value}${final ? '' : '?'}`);

async function windowsOf(input, windows, finite = false) {
  const { batches, faults } = await ran(counted(given(input, finite), windows));
  return { given: batches.map(told), aside: faults.map(({ record }) => record) };
}

test('a window closes on a record its lateness after its end, and later ones are set aside', async () => {
  expect(await windowsOf([[1, 14], [9], [15], [8, 10]], tumbling(10, { time, lateness: 5 }))).toEqual({
    given: [['0-10: 2'], ['10-20: 3']],
    aside: [8],
  });
});

test('a record counts in those of its sliding windows that are open', async () => {
  expect(await windowsOf([[7, 11], [8]], sliding(10, 5, { time }))).toEqual({
    given: [['0-10: 1'], ['5-15: 3', '10-20: 1']],
    aside: [],
  });
});

test('on finite input nothing is late', async () => {
  expect(await windowsOf([[100], [1]], tumbling(10, { time }), true)).toEqual({
    given: [['0-10: 1', '100-110: 1']],
    aside: [],
  });
});

test('a partition with a backlog holds windows open', async () => {
  const input = [
    { records: [1, 100], lane: 'a', behind: () => ['b'] },
    { records: [2, 12], lane: 'b', behind: () => ['b'] },
    { records: [13], lane: 'b' },
  ];

  expect(await windowsOf(input, tumbling(10, { time }))).toEqual({
    given: [['0-10: 2'], ['10-20: 2'], ['100-110: 1']],
    aside: [],
  });
});

test('a time in milliseconds, far ahead, or none, is set aside and closes nothing', async () => {
  expect(await windowsOf([[1, 1.8e12, 9e9, Number.NaN], [2]], tumbling(10, { time }))).toEqual({
    given: [['0-10: 2']],
    aside: [1.8e12, 9e9, Number.NaN],
  });
});

test('windows by ingestion time close with the clock, which may be set back', async () => {
  const input = [
    { records: ['a', 'b'], time: 3 },
    { records: [], time: 12 },
    { records: ['c'], time: 4 },
  ];

  expect(await windowsOf(input, tumbling(10))).toEqual({ given: [['0-10: 2'], ['10-20: 1']], aside: [] });
});

test('early values come as they change', async () => {
  expect((await windowsOf([[3], [4], [13]], tumbling(10, { time, early: true, offset: 2 }))).given).toEqual([
    ['2-12: 1?'],
    ['2-12: 2?'],
    ['2-12: 2', '12-22: 1?'],
    ['12-22: 1'],
  ]);
});

test('windows that make no sense are refused', () => {
  for (const make of [
    () => tumbling(0),
    () => tumbling('5 min'),
    () => sliding(5, 10),
    () => sliding(86_400, 1),
  ])
    expect(make).toThrow("a window's size");
});

test('sliding windows equal a recount, when their state is saved and restored after each batch', () => {
  const batches = fc.array(fc.array(fc.integer({ min: -50, max: 50 })));
  fc.assert(
    fc.property(
      batches,
      fc.integer({ min: 1, max: 7 }),
      fc.nat(9),
      fc.nat(30),
      (input, step, extra, lateness) => {
        const size = step + extra;
        const { stages } = counted(given([]), sliding(size, step, { time, lateness })).to(log());
        const [output, expected] = [[], new Map()];
        let [states, newest] = [[], -Infinity];
        for (const [index, records] of [...input, []].entries()) {
          const chain = new Chain(stages, false, () => {});
          chain.absorb(structuredClone(states));
          output.push(...chain.pass({ records }, index === input.length));
          states = chain.save();
          for (const at of records)
            for (
              let start = Math.floor(at / step) * step;
              start + size > Math.max(at, newest - lateness);
              start -= step
            )
              expected.set(start, (expected.get(start) ?? 0) + 1);
          newest = Math.max(newest, ...records);
        }
        expect(output.map(({ start, value }) => [start, value])).toEqual(
          [...expected].sort(([a], [b]) => a - b),
        );
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
