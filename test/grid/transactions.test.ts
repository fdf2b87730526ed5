import { describe, expect, test } from 'vitest';
import { contents, trainGrid } from './trains.ts';

const [IC, SPRINTER, NIGHT] = [{ line: 'IC' }, { line: 'Sprinter' }, { line: 'Night' }];

describe.each(['object', 'binary'] as const)('with %s storage', (storage) => {
  function watched() {
    const made = trainGrid({ a: IC, b: SPRINTER }, storage);
    const commits = [];
    made.grid.onCommit((changes) =>
      commits.push(changes.map(({ map, key, before, after }) => [map.name, key, before, after])),
    );
    return { ...made, commits };
  }

  test('a transaction that throws leaves every map as it was, and announces nothing', () => {
    const { grid, trains, plain, commits } = watched();
    const work = () => {
      trains.set('a', NIGHT);
      trains.delete('b');
      plain.set('c', IC);
      throw new Error('no');
    };

    expect(() => grid.transact(work)).toThrow('no');

    expect([contents(trains), contents(plain), commits]).toEqual([{ a: IC, b: SPRINTER }, {}, []]);
  });

  test('a nested transaction is undone alone', () => {
    const { grid, trains, commits } = watched();

    grid.transact(() => {
      trains.set('a', NIGHT);
      const inner = () => {
        trains.delete('a');
        grid.transact(() => trains.set('c', IC));
        throw new Error('no');
      };
      expect(() => grid.transact(inner)).toThrow('no');
    });

    expect(contents(trains)).toEqual({ a: NIGHT, b: SPRINTER });
    expect(commits).toEqual([[['trains', 'a', IC, NIGHT]]]);
  });

  test('a change set has each key once, in order, and none that came and went', () => {
    const { grid, trains, plain, commits } = watched();

    grid.transact(() => {
      trains.set('b', IC);
      trains.set('passing', IC);
      plain.set('b', IC);
      trains.delete('a');
      trains.set('b', NIGHT);
      trains.delete('passing');
    });

    expect(commits).toEqual([
      [
        ['trains', 'b', SPRINTER, NIGHT],
        ['plain', 'b', undefined, IC],
        ['trains', 'a', IC, undefined],
      ],
    ]);
  });

  test('a proposal shows only once it is committed, and only once', () => {
    const { grid, trains, commits } = watched();

    const proposal = grid.propose(() => {
      trains.set('b', NIGHT);
      return trains.find('line', 'Night');
    });
    grid.propose(() => trains.delete('a'));
    expect([proposal.result, trains.find('line', 'Night'), commits]).toEqual([[NIGHT], [], []]);

    grid.commit(proposal);
    expect(trains.find('line', 'Night')).toEqual([NIGHT]);
    expect(commits).toEqual([[['trains', 'b', SPRINTER, NIGHT]]]);
    expect(() => grid.commit(proposal)).toThrow('has changed');
  });
});

test('a proposal that another commit overtook is refused', () => {
  const { grid, trains } = trainGrid();
  const proposal = grid.propose(() => trains.set('a', IC));
  grid.transact(() => trains.set('a', NIGHT));

  expect(() => grid.commit(proposal)).toThrow('has changed');
  expect(contents(trains)).toEqual({ a: NIGHT });
});

test('a write outside a transaction, and a proposal inside one, are refused', () => {
  const { grid, trains } = trainGrid();

  expect(() => trains.set('a', IC)).toThrow('trains was written outside a transaction');
  expect(() => grid.transact(() => grid.propose(() => trains.set('a', IC)))).toThrow('within a transaction');
  expect(trains.size).toBe(0);
});

test('binary storage keeps bytes, so that each read is a copy', () => {
  const train = { line: 'Zürich 🚆', carriages: 2 ** 40, stops: ['A', 'B'], start: 0.1 };
  const { trains } = trainGrid({ a: train, b: IC }, 'binary');

  trains.get('a').stops.push('C');

  expect(trains.get('a')).toEqual({ ...train, stops: ['A', 'B'] });
});
