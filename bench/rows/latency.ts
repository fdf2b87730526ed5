import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { topicNames } from '../../pipelines/kafka/index.ts';
import { startKafka } from '../../test/servers/kafka.ts';
import type { Bench, Compare, Comparison } from '../comparison.ts';
import { linesOf } from '../day.ts';
import { percentile } from '../figures.ts';
import { catchUp, createTopic, type InputTopic, inputTopic } from '../kafka.ts';
import { installJava } from '../peers/java.ts';
import { PACE, PROBE_PLAN, type Probes, startProbes } from '../probes.ts';

/** The paced stretch starts as the storm breaks. Until then, each side reads the day at full speed. */
const STORM = '2027-01-04T15:45';
const SECONDS = { warmUp: 10, turn: 8 };
const TUNED = ['commit.interval.ms=10', 'linger.ms=0', 'poll.ms=5', 'retry.backoff.ms=1'];

/** Undone last to first. */
type Ends = (() => Promise<unknown>)[];

/** From input topic to output topic, exactly once: `omloop serve`, against Kafka Streams that only forwards. */
export const compare: Compare = async (bench) => {
  const { brokers, stop } = await startKafka();
  const ends: Ends = [stop];
  try {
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
    await Promise.all(sides.map((side) => side.time(warmUp)));
    const turns: number[][][] = [];
    while (storm.length > 0) {
      const lines = storm.splice(0, linesIn(SECONDS.turn));
      const turn = [];
      for (const side of sides) turn.push(await side.time(lines));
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
  } finally {
    for (const end of ends.reverse()) await end();
  }
};

function linesIn(seconds: number): number {
  return seconds * PACE.sendsPerSecond * PACE.ofTheDay;
}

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
  await service.stored(input.sent);
  return startProbes(input, topicNames(input.prefix).conflicts);
}

async function startStreams(
  input: InputTopic,
  settings: string[],
  folder: string,
  ends: Ends,
): Promise<Probes> {
  const { trainEvents, conflicts } = topicNames(input.prefix);
  await createTopic(input.brokers, conflicts);
  const command = [
    'Forward',
    input.brokers.join(),
    trainEvents,
    conflicts,
    `state.dir=${folder}`,
    ...settings,
  ];
  const child = spawn(
    'java',
    [...(await installJava('streams')), '-Dorg.slf4j.simpleLogger.defaultLogLevel=error', ...command],
    {
      stdio: ['pipe', 'ignore', 'inherit'],
    },
  );
  const exited = once(child, 'exit');
  ends.push(() => {
    child.stdin.end();
    return exited;
  });
  return startProbes(input, conflicts);
}
