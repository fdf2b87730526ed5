import { writeFile } from 'node:fs/promises';
import type { Compare, Comparison } from '../comparison.ts';
import { runCompiled } from '../compiled.ts';
import type { Day } from '../day.ts';
import { type LinkAnswer, requireSameLinks, writeLinkDay } from '../link-day.ts';
import { runHazelcast } from '../peers/hazelcast/run.ts';

interface Outcome {
  readonly eventsPerSecond: number;
  readonly answer: LinkAnswer;
}

/** How many events are taken, and how many go between two comparisons of the open conflicts. */
const MORNING = { events: 40_000, stretch: 5000 };
const WHOLE_DAY = { events: 1_000_000, stretch: 20_000 };

const SETUPS = [
  { setup: 'TWO_PHASE', row: 1, peer: 'Hazelcast, two-phase transactions', target: 50, part: MORNING },
  { setup: 'ONE_PHASE', row: 1, peer: 'Hazelcast, one-phase transactions', part: MORNING },
  { setup: 'PROCESSORS', row: 2, peer: 'Hazelcast, entry processors', target: 2, part: WHOLE_DAY },
];

/** Omloop with every rule, against embedded Hazelcast with knock-on and the three link rules. */
export const compare: Compare = async (bench) => {
  const [warmUp, day] = [await forBoth(await bench.warmUp()), await forBoth(await bench.day(1))];
  const comparisons: Comparison[] = [];
  for (const { setup, part, ...line } of SETUPS) {
    const turns = [];
    for (let run = 0; run < bench.runs; run++) {
      const ours = await runCompiled<Outcome>('links', { warmUp, day, ...part });
      const peer = await runHazelcast<Outcome>('Links', [
        setup,
        warmUp.flat,
        day.flat,
        part.events,
        part.stretch,
      ]);
      requireSameLinks(ours.answer, peer.answer);
      turns.push({ ours: ours.eventsPerSecond, peer: peer.eventsPerSecond });
    }
    const work = `Event to conflicts, ${part === MORNING ? 'a morning' : 'a whole day'}`;
    comparisons.push({ ...line, work, unit: 'events/s', better: 'higher', turns });
  }
  return comparisons;
};

/** The peer reads the day from one more file, `flat`. */
async function forBoth(whole: Day): Promise<Day & { flat: string }> {
  const { plan, live, trips, legs, events } = await writeLinkDay(whole);
  const lines = [
    ...trips.map(({ trip, times }) => ['trip', trip, ...times]),
    ...legs.map(({ duty, trip, first, last, origin, destination, through, turnSeconds }) => [
      'leg',
      duty,
      trip,
      first,
      last,
      origin,
      destination,
      through,
      turnSeconds,
    ]),
    ...events.map((event) =>
      event.type === 'fix'
        ? [event.type, event.at, event.unit, event.place]
        : [event.type, event.at, event.trip, event.moment, event.delay],
    ),
  ];
  const flat = `${live}.tsv`;
  await writeFile(flat, lines.map((words) => words.join('\t')).join('\n'));
  return { plan, live, flat };
}
