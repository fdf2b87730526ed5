import { topicNames } from '../../pipelines/kafka/index.ts';
import { startKafka } from '../../test/servers/kafka.ts';
import type { Bench, Compare, Comparison } from '../comparison.ts';
import { linesOf } from '../day.ts';
import { type Ends, withEnds } from '../ends.ts';
import { catchUp, createTopic, type InputTopic, inputTopic } from '../kafka.ts';
import { installJava } from '../peers/java.ts';
import { startForward, TUNED } from '../peers/streams/forward.ts';
import { linesIn, PROBE_PLAN, type Probes, sendsFrom, startProbes } from '../probes.ts';
import { untilStored } from '../service.ts';
import { percentile } from '../statistics.ts';

/** The paced stretch starts as the storm breaks. Until then, each side reads the day at full speed. */
const STORM = '2027-01-04T15:45';
const SECONDS = { warmUp: 10, turn: 8 };

/** From input topic to output topic, exactly once: `omloop serve`, against Kafka Streams that only forwards. */
export const compare: Compare = (bench) =>
  withEnds(async (ends) => {
    const { brokers, stop } = await startKafka();
    ends.push(stop);
    const inputs = await Promise.all([1, 2, 3].map(() => inputTopic(brokers)));
    ends.push(...inputs.map(({ close }) => close));
    const storm = await fillUntilStorm(bench, inputs);
    await installJava('streams');
    const sides = await Promise.all([
      startOmloop(inputs[0], bench.folder, ends),
      startStreams(inputs[1], [], bench.folder, ends),
      startStreams(inputs[2], TUNED, bench.folder, ends),
    ]);
    ends.push(...sides.map(({ close }) => close));

    const warmUp = storm.splice(0, linesIn(SECONDS.warmUp));
    await Promise.all(sides.map((side) => side.time(sendsFrom([...warmUp]))));
    const turns: number[][][] = [];
    while (storm.length > 0) {
      const lines = storm.splice(0, linesIn(SECONDS.turn));
      const turn = [];
      for (const side of sides) turn.push(await side.time(sendsFrom([...lines])));
      turns.push(turn);
    }
    const against = (side: number, peer: string, share: number, target?: number): Comparison => ({
      row: 6,
      work: `Kafka in to out, exactly once, 1,000 events a second: p${100 * share}`,
      peer,
      unit: 'ms',
      better: 'lower',
      target,
      turns: turns.map((turn) => ({ ours: percentile(turn[0], share), peer: percentile(turn[side], share) })),
    });
    return [
      against(1, 'Kafka Streams, by default', 0.99, 5),
      against(2, 'Kafka Streams, tuned', 0.99, 2),
      against(2, 'Kafka Streams, tuned', 0.5),
    ];
  });

/** Gives as many of the lines that follow as the warm-up and the turns need. */
async function fillUntilStorm({ day, runs }: Bench, inputs: InputTopic[]): Promise<string[]> {
  const { plan, live } = await day(1);
  await Promise.all(inputs.map((input) => input.fill(plan).then(() => input.send(PROBE_PLAN))));
  const needed = linesIn(SECONDS.warmUp + runs * SECONDS.turn);
  const storm: string[] = [];
  for await (const lines of linesOf(live)) {
    if (storm.length > 0 || (lines.length > 0 && JSON.parse(lines[0]).at >= STORM)) storm.push(...lines);
    else await Promise.all(inputs.map((input) => input.send(lines)));
    if (storm.length >= needed) return storm.slice(0, needed);
  }
  throw new Error(`the day is too short for ${runs} runs`);
}

async function startOmloop(input: InputTopic, folder: string, ends: Ends): Promise<Probes> {
  const service = await catchUp(input, folder);
  ends.push(service.stop);
  await untilStored(service.url, input.sent);
  return startProbes(input, topicNames(input.prefix).conflicts);
}

async function startStreams(
  input: InputTopic,
  settings: readonly string[],
  folder: string,
  ends: Ends,
): Promise<Probes> {
  const { conflicts } = topicNames(input.prefix);
  await createTopic(input.brokers, conflicts);
  ends.push((await startForward(input, folder, settings)).stop);
  return startProbes(input, conflicts);
}
