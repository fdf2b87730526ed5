import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Stamps } from '../../src/feeds/stamps.ts';

const partition = { topic: 'trains', partition: 0 };
const recordsOf = (timestamps, first) =>
  timestamps.map((timestamp, index) => ({ ...partition, offset: first + index, timestamp }));

test('a copy of a partition with other offsets is read on from the very next record, whatever its timestamps', () => {
  const timestamps = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 12 });
  const property = fc.property(timestamps, fc.nat(), (all, some) => {
    const taken = 1 + (some % all.length);
    const stored = recordsOf(all, 0).slice(0, taken).map(new Stamps([]).of(partition)).at(-1);

    const stamps = new Stamps([{ ...stored, next: -1 }]);
    const copy = recordsOf(all, 500);
    const read = copy.slice(copy.findIndex(({ timestamp }) => timestamp >= stamps.startAt(partition)));

    expect(read.filter(stamps.of(partition))).toEqual(copy.slice(taken));
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test('newer records are all taken where the copy lacks the last ones that were', () => {
  const stamps = new Stamps([{ ...partition, next: -1, stamp: 5, sinceStamp: 3 }]);

  expect(recordsOf([5, 9, 4], 0).filter(stamps.of(partition))).toMatchObject([{ offset: 1 }, { offset: 2 }]);
});
