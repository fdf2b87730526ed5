import { startPostgres } from '../../test/servers/postgres.ts';
import type { Compare, Comparison } from '../comparison.ts';
import { runCompiled } from '../compiled.ts';
import type { Day } from '../day.ts';
import { requireSameLinks, writeLinkDay } from '../link-day.ts';
import { inBatches, oneByOne, runPostgres, type Stretch } from '../peers/postgres/run.ts';

/** How many events go between two comparisons of the open conflicts. */
const STRETCH = 20_000;

const SETUPS = [
  { calling: oneByOne, peer: 'a transaction for each event', target: 20, part: 'a morning', stretches: 2 },
  { calling: inBatches, peer: 'in batches', target: 2, part: 'a whole day', stretches: Infinity },
];

const filesOf = ({ plan, live }: Day): Day => ({ plan, live });
const conflictsOf = (taken: readonly Stretch[]) => taken.map(({ conflicts }) => conflicts);

function rateOf(taken: readonly Stretch[]): number {
  const total = (figure: 'events' | 'seconds'): number => taken.reduce((sum, each) => sum + each[figure], 0);
  return total('events') / total('seconds');
}

/** Omloop's commit loop with every rule, against knock-on and the three link rules as stored functions. */
export const compare: Compare = async ({ warmUp, day: dayAt, runs, folder }) => {
  const day = await writeLinkDay(await dayAt(1));
  const input = {
    warmUp: filesOf(await writeLinkDay(await warmUp())),
    day: filesOf(day),
    stretch: STRETCH,
    folder,
  };
  const all = Array.from({ length: Math.ceil(day.events.length / STRETCH) }, (_, index) =>
    day.events.slice(index * STRETCH, (index + 1) * STRETCH),
  );
  const turns = SETUPS.map((): Comparison['turns'][number][] => []);
  const postgres = await startPostgres();
  try {
    for (let run = 0; run < runs; run++) {
      const whole = await runCompiled<Stretch[]>('stored-links', input);
      for (const [index, { calling, stretches }] of SETUPS.entries()) {
        const ours = whole.slice(0, stretches);
        const peer = await runPostgres(await postgres.freshUrl(), day, all.slice(0, stretches), calling);
        requireSameLinks(conflictsOf(ours), conflictsOf(peer));
        turns[index].push({ ours: rateOf(ours), peer: rateOf(peer) });
      }
    }
  } finally {
    await postgres.close();
  }
  return SETUPS.map(({ peer, target, part }, index) => ({
    row: 3,
    work: `Event to conflicts, stored, ${part}`,
    peer: `PostgreSQL, ${peer}`,
    unit: 'events/s',
    better: 'higher',
    target,
    turns: turns[index],
  }));
};
