import type { ConflictChange } from '../../domain/conflict.ts';
import type { Verification } from '../../domain/replay/types.ts';
import { kindsOf } from '../../domain/rules/index.ts';
import { type Run, replayPeriod } from './period.ts';
import { areSame } from './replay.ts';

/** Holds the changes of each step against those that were published, to the letter. */
export async function verify(run: Run): Promise<Verification> {
  const kinds = new Set<string>();
  let [count, differences] = [0, 0];
  let first: Verification['first'];
  const period = await replayPeriod(run, {
    step(time, published, replayed) {
      count += published.length;
      for (const { conflict } of published) kinds.add(conflict.kind);
      if (areSame(published, replayed)) return;
      differences++;
      first ??= { time: run.extent.iso(time), ...firstDifference(published, replayed) };
    },
  });
  const unknownKinds = [...kinds.difference(new Set(kindsOf(run.terms.rules)))].sort();
  return { ...period, published: count, differences, first, unknownKinds };
}

function firstDifference(...sides: (readonly ConflictChange[])[]): { published?: string; replayed?: string } {
  const [a, b] = sides.map((changes) => changes.map((change) => JSON.stringify(change)));
  return { published: a.find((each) => !b.includes(each)), replayed: b.find((each) => !a.includes(each)) };
}
