import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { and, not, or } from '../../grid/index.ts';
import { contents, keysOf, trainGrid } from './trains.ts';

const name = fc.constantFrom('A', 'B', 'C');
const number = fc.oneof(fc.integer({ min: -3, max: 8 }), fc.constantFrom(0.5, 64, 1000));
const train = fc.record(
  { line: name, carriages: number, stops: fc.array(name, { maxLength: 3 }), start: number, finish: number },
  { requiredKeys: [] },
);
const writes = fc.array(fc.tuple(fc.constantFrom(...'abcdefgh'), fc.option(train, { nil: undefined })));
const step = fc.record({
  writes,
  undone: writes,
  end: fc.constantFrom('commit', 'throw', 'propose', 'redo'),
});

const { where } = trainGrid().trains;
const comparison = fc.constantFrom('=', '<', '<=', '>', '>=');
const indexed = fc.oneof(
  name.map((line) => where.line.is('=', line)),
  fc.array(name).map((stops) => where.stop.in(stops)),
  fc.tuple(comparison, number).map(([op, value]) => where.carriages.is(op, value)),
  fc
    .tuple(name, fc.array(fc.tuple(comparison, number), { minLength: 1, maxLength: 3 }))
    .map(([stop, bounds]) =>
      and(where.stop.is('=', stop), ...bounds.map(([op, value]) => where.carriages.is(op, value))),
    ),
  fc
    .tuple(comparison, number, comparison, number)
    .map(([starts, high, ends, low]) => and(where.start.is(starts, high), where.finish.is(ends, low))),
);
const { predicate } = fc.letrec((tie) => ({
  predicate: fc.oneof(
    { maxDepth: 3 },
    indexed,
    fc.array(tie('predicate'), { maxLength: 3 }).map((parts) => and(...parts)),
    fc.array(tie('predicate'), { maxLength: 3 }).map((parts) => or(...parts)),
    tie('predicate').map(not),
  ),
}));

class Undo extends Error {}

function take(grid, map, { writes, undone, end }) {
  const write = (list) => {
    for (const [key, value] of list) map.set(key, value);
  };
  const rolledBack = (work) =>
    expect(() =>
      grid.transact(() => {
        work();
        throw new Undo();
      }),
    ).toThrow(Undo);
  const work = () => {
    write(writes);
    rolledBack(() => write(undone));
  };
  if (end === 'commit') grid.transact(work);
  else if (end === 'throw') rolledBack(work);
  else if (end === 'propose') grid.propose(work);
  else grid.commit(grid.propose(work));
}

test.each(['object', 'binary'] as const)('indexes on %s storage agree with a scan', (storage) => {
  const used = new Set();
  const agrees = (steps, predicates) => {
    const { grid, trains, plain } = trainGrid({}, storage);
    for (const each of steps) {
      take(grid, trains, each);
      if (['commit', 'redo'].includes(each.end)) {
        grid.transact(() => each.writes.map(([key, value]) => plain.set(key, value)));
      }

      expect(contents(trains)).toEqual(contents(plain));
      for (const asked of predicates) {
        expect(keysOf(trains, asked)).toEqual(keysOf(plain, asked));
        used.add(trains.explain(asked).split(' ')[0]);
      }
      // A query tests what an index finds, and so would hide an entry that should have left it.
      const lengths = plain.values().flatMap(({ carriages }) => carriages ?? []);
      const inOrder = trains.values(trains.sorted('carriages').keys(undefined, undefined));
      expect(inOrder.map(({ carriages }) => carriages)).toEqual(lengths.sort((a, b) => a - b));
      expect([...trains.hash('stop').keys('A')].sort()).toEqual(keysOf(plain, where.stop.is('=', 'A')));
    }
  };

  fc.assert(fc.property(fc.array(step), fc.array(predicate), agrees), { seed: 1, numRuns: 150 });

  expect([...used].sort()).toEqual(['composite', 'full', 'hash', 'interval', 'sorted']);
});

test('one long interval does not widen the search among short ones', () => {
  const short = Array.from({ length: 1000 }, (_, index) => [
    index,
    { start: 10 * index, finish: 10 * index + 8 },
  ]);
  const { trains } = trainGrid({ ...Object.fromEntries(short), long: { start: 0, finish: 10_000 } });
  const meets = and(where.start.is('<=', 5005), where.finish.is('>=', 5004));

  expect(keysOf(trains, meets)).toEqual(['500', 'long']);
  expect(trains.explain(meets)).toBe('interval index on start, finish: 2 of 1001 entries');
});
