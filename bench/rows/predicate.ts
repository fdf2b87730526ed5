import { deepStrictEqual } from 'node:assert';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Random } from '../../pipelines/simulator/random.ts';
import type { Compare } from '../comparison.ts';
import { runCompiled } from '../compiled.ts';
import { runHazelcast } from '../peers/hazelcast/run.ts';

type Outcomes = readonly { readonly microseconds: number; readonly keys: readonly string[] }[];

const SIZES = [1000, 100_000];
const TYPES = ['ICM', 'ICNG', 'VIRM', 'DDZ', 'SLT', 'SNG', 'FLIRT', 'GTW'];

/** One predicate that a twentieth of the entries meet, with a composite index on both sides. */
export const compare: Compare = async ({ folder, seed, runs }) => {
  const random = new Random(seed, 'units');
  const files = SIZES.map((size) => join(folder, `units-${size}.tsv`));
  for (const [index, length] of SIZES.entries()) {
    const lines = Array.from({ length }, (_, unit) =>
      [unit, random.pick(TYPES), random.pick([2, 3, 4, 5, 6])].join('\t'),
    );
    await writeFile(files[index], lines.join('\n'));
  }
  const found = (outcomes: Outcomes): string[][] => outcomes.map(({ keys }) => keys.toSorted());
  const turns: { ours: Outcomes; peer: Outcomes }[] = [];
  for (let run = 0; run < runs; run++) {
    const ours = await runCompiled<Outcomes>('predicate', files);
    const peer = await runHazelcast<Outcomes>('Predicate', files);
    deepStrictEqual(found(peer), found(ours));
    turns.push({ ours, peer });
  }
  return SIZES.map((size, index) => ({
    row: 4,
    work: `An indexed predicate on ${size.toLocaleString('en')} entries`,
    peer: 'Hazelcast, composite index',
    unit: 'µs',
    better: 'lower',
    target: 20,
    turns: turns.map(({ ours, peer }) => ({
      ours: ours[index].microseconds,
      peer: peer[index].microseconds,
    })),
  }));
};
