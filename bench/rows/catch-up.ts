import { kindsOf, RULES } from '../../domain/rules/index.ts';
import { type CaughtUp, timeBacklog, withBacklog } from '../backlog.ts';
import type { Compare } from '../comparison.ts';

const LIMIT_MEGABYTES = 300;
const RULES_OFF = kindsOf(RULES).flatMap((kind) => ['--rule', `${kind}=off`]);

/** `omloop serve` on SQLite, started behind a whole day on Kafka: with every rule, and with none. */
export const compare: Compare = async (bench) => {
  const turns: Record<'on' | 'off', CaughtUp>[] = [];
  await withBacklog(await bench.day(1), async (backlog) => {
    for (let run = 0; run < bench.runs; run++) {
      const off = await timeBacklog(backlog, bench.folder, RULES_OFF);
      const on = await timeBacklog(backlog, bench.folder, []);
      if (off.changes > 0 || on.changes === 0) throw new Error('the rules were not as they should be');
      turns.push({ on, off });
    }
  });
  return [
    {
      row: 7,
      work: 'Catching up on a day from Kafka, stored',
      peer: 'Omloop with every rule off',
      unit: 'events/s',
      better: 'higher',
      target: 1 / 2,
      turns: turns.map(({ on, off }) => ({ ours: on.eventsPerSecond, peer: off.eventsPerSecond })),
    },
    {
      row: 7,
      work: 'Peak resident memory over that day',
      peer: 'the limit',
      unit: 'MB',
      better: 'lower',
      target: 1,
      turns: turns.map(({ on }) => ({ ours: on.peakMegabytes, peer: LIMIT_MEGABYTES })),
    },
  ];
};
