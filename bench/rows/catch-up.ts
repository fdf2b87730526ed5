import { kindsOf, RULES } from '../../domain/rules/index.ts';
import { startKafka } from '../../test/servers/kafka.ts';
import type { Compare } from '../comparison.ts';
import { withEnds } from '../ends.ts';
import { catchUp, type InputTopic, inputTopic } from '../kafka.ts';
import { untilStored } from '../service.ts';

const LIMIT_MEGABYTES = 300;
const RULES_OFF = kindsOf(RULES).flatMap((kind) => ['--rule', `${kind}=off`]);

interface Outcome {
  readonly eventsPerSecond: number;
  readonly changes: number;
  readonly peakMegabytes: number;
}

/** `omloop serve` on SQLite, started behind a whole day on Kafka: with every rule, and with none. */
export const compare: Compare = async (bench) => {
  const day = await bench.day(1);
  const turns: Record<'on' | 'off', Outcome>[] = [];
  await withEnds(async (ends) => {
    const { brokers, stop } = await startKafka();
    ends.push(stop);
    const input = await inputTopic(brokers);
    ends.push(input.close);
    await input.fill(day.plan);
    const planEvents = input.sent;
    await input.fill(day.live);
    for (let run = 0; run < bench.runs; run++) {
      const off = await timeDay(input, planEvents, bench.folder, RULES_OFF);
      const on = await timeDay(input, planEvents, bench.folder, []);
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

/** The rate is of the live events, up to when the last is stored. Changes are published meanwhile. */
async function timeDay(
  input: InputTopic,
  planEvents: number,
  folder: string,
  options: readonly string[],
): Promise<Outcome> {
  const service = await catchUp(input, folder, options);
  try {
    const before = (await untilStored(service.url, planEvents)).input.applied;
    const started = performance.now();
    const {
      seq,
      input: { applied },
    } = await untilStored(service.url, input.sent);
    const seconds = (performance.now() - started) / 1000;
    if (applied !== input.sent) throw new Error(`the service applied ${applied} events of ${input.sent}`);
    return {
      eventsPerSecond: (applied - before) / seconds,
      changes: seq,
      peakMegabytes: await service.megabytes('VmHWM'),
    };
  } finally {
    await service.stop();
  }
}
