import type { Compare, Comparison } from '../comparison.ts';
import { runCompiled } from '../compiled.ts';
import type { Figures } from '../statistics.ts';

/** Omloop against itself: at ten times the size, and with the ten core rules alone. */
export const compare: Compare = async (bench) => {
  const [warmUp, national, large] = [await bench.warmUp(), await bench.day(1), await bench.day(10)];
  const turns: Record<'national' | 'large' | 'core', Figures>[] = [];
  for (let run = 0; run < bench.runs; run++) {
    turns.push({
      core: await runCompiled('engine', { warmUp, day: national, coreOnly: true }),
      national: await runCompiled('engine', { warmUp, day: national }),
      large: await runCompiled('engine', { warmUp, day: large }),
    });
  }
  const cost = ({ eventsPerSecond }: Figures): number => 1e6 / eventsPerSecond;
  const tenTimes = (
    work: string,
    unit: string,
    most: number,
    read: (figures: Figures) => number,
  ): Comparison => ({
    row: 12,
    work: `Ten times the network: ${work}`,
    peer: 'Omloop at national size',
    unit,
    better: 'lower',
    target: 1 / most,
    turns: turns.map((turn) => ({ ours: read(turn.large), peer: read(turn.national) })),
  });
  return [
    tenTimes('an event', 'µs', 1.5, cost),
    tenTimes('loading the plan', 's', 12, (figures) => figures.planSeconds),
    tenTimes('memory', 'MB', 12, (figures) => figures.peakMegabytes),
    {
      row: 12,
      work: 'All 23 rules: an event',
      peer: 'Omloop with the ten core rules',
      unit: 'µs',
      better: 'lower',
      target: 1 / 2,
      turns: turns.map((turn) => ({ ours: cost(turn.national), peer: cost(turn.core) })),
    },
  ];
};
