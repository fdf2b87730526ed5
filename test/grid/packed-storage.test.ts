import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Grid } from '../../grid/index.ts';
import { PackedStorage } from '../../grid/packed-storage.ts';

test('packed storage agrees with a Map, while it grows and drops deleted keys', () => {
  const key = fc.oneof(fc.nat(150).map(String), fc.constantFrom('', '\ud800', 'é🚆', 'x'.repeat(5000)));
  const step = fc.tuple(fc.constantFrom('get', 'set', 'delete', 'pass'), key, fc.nat());
  const agrees = fc.property(fc.array(step, { maxLength: 1000, size: 'max' }), (steps) => {
    const [packed, map] = [new PackedStorage(), new Map()];
    for (const [action, key, value] of steps) {
      if (action === 'get') expect(packed.get(key)).toBe(map.get(key));
      for (const storage of [packed, map]) {
        if (action === 'set' || action === 'pass') storage.set(action === 'set' ? key : `k${value}`, value);
        if (action === 'delete' || action === 'pass') storage.delete(action === 'delete' ? key : `k${value}`);
      }
    }
    expect(packed.size).toBe(map.size);
    expect(new Map(packed.keys().map((key) => [key, packed.get(key)]))).toEqual(map);
  });
  fc.assert(agrees, { seed: 1 });
});

test('a packed map keeps apart more keys than their hashes can, and undoes a failed transaction', () => {
  const grid = new Grid();
  const map = grid.map('numbers')({ storage: 'packed' });
  const numbers = Array.from({ length: 300_000 }, (_, index) => index);
  grid.transact(() => {
    for (const number of numbers) map.set(`key-${number}`, number);
  });
  const failing = () => {
    map.delete('key-1');
    map.set('new', 1);
    throw new Error('undo');
  };

  expect(() => grid.transact(failing)).toThrow('undo');
  expect(map.size).toBe(numbers.length);
  expect(numbers.filter((number) => map.get(`key-${number}`) !== number)).toEqual([]);
});
