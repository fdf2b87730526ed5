import * as fc from 'fast-check';
import { Refusal } from '../../domain/refusal.ts';

export const runs = (usual: number) => ({
  seed: Number(process.env.OMLOOP_SEED ?? 1),
  numRuns: usual * Number(process.env.OMLOOP_FUZZ ?? 1),
});

const TELLING_BYTES = [...Buffer.from('\0\n\r"\\,:-.09[]{}e '), 0x7f, 0x80, 0x9f, 0xc1, 0xd4, 0xdd, 0xff];

/** One of the samples, with a few stretches overwritten, dropped, doubled or put in. */
export function mutated(samples: Uint8Array[]) {
  const byte = fc.oneof(fc.constantFrom(...TELLING_BYTES), fc.nat(255));
  const edit = fc.record({
    place: fc.nat(),
    dropped: fc.nat(4),
    doubled: fc.nat(8),
    added: fc.array(byte, { maxLength: 3 }),
  });
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([sample, edits]) =>
      edits.reduce((bytes, { place, dropped, doubled, added }) => {
        const at = place % (bytes.length + 1);
        const kept = at + (doubled > 5 ? doubled : 0);
        return Buffer.concat([bytes.subarray(0, kept), Buffer.from(added), bytes.subarray(at + dropped)]);
      }, Buffer.from(sample)),
    );
}

/** The result, or undefined after a refusal. Any other error fails the test. */
export async function unlessRefused(read) {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
