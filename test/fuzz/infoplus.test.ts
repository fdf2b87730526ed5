import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeEvents } from '../../pipelines/decode.ts';
import { at, dvs, engineWith, part, positions, rit, stop } from '../infoplus/messages.ts';
import { mutated, runs, unlessRefused } from './mutations.ts';

const messages = [
  rit(500, '06:00', part(500, stop('UT', '', '08:00', ['4011', '4012']), stop('ZL', '09:00>09:05', ''))),
  dvs(500, '07:00', 'UT', '08:00>08:03', { units: ['4011>ZL'] }),
  positions(['4011', at('08:09'), 52.1, 5.1]),
];

async function expectAppliedOrRefused(contents, usualRuns) {
  let applied = 0;
  await fc.assert(
    fc.asyncProperty(contents, async (bytes) => {
      const events = await unlessRefused(() => decodeEvents(bytes, 'infoplus'));
      if (!events) return;
      for (const { status, reason } of engineWith(messages).apply(events).outcomes) {
        if (status === 'rejected') expect(reason).toMatch(/^(trip\.stated|unit\.located): /);
        else applied++;
      }
    }),
    runs(usualRuns),
  );
  expect(applied).toBeGreaterThan(5);
}

test('a damaged InfoPlus message is refused, or applies', () =>
  expectAppliedOrRefused(mutated(messages.flatMap((text) => [Buffer.from(text), gzipSync(text)])), 2000));

test('so does one with values in the wrong places', () => {
  const values = messages.join('').match(/(?<=>)[^<\n]+(?=<)/g);
  const swaps = fc.array(fc.tuple(fc.nat(30), fc.constantFrom('', ...values)), {
    minLength: 1,
    maxLength: 3,
  });
  const contents = fc.tuple(fc.constantFrom(...messages), swaps).map(([text, changes]) => {
    let index = 0;
    return Buffer.from(
      text.replace(/(?<=>)[^<\n]+(?=<)/g, (value) => new Map(changes).get(index++) ?? value),
    );
  });
  return expectAppliedOrRefused(contents, 300);
});
