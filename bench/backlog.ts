import { startKafka } from '../test/servers/kafka.ts';
import type { Day } from './day.ts';
import { withEnds } from './ends.ts';
import { catchUp, type InputTopic, inputTopic } from './kafka.ts';
import { untilStored } from './service.ts';

/** A whole day that waits on Kafka. */
export interface Backlog {
  readonly input: InputTopic;
  readonly planEvents: number;
}

export interface CaughtUp {
  /** Of the live events, up to when the last is stored. Changes are published meanwhile. */
  readonly eventsPerSecond: number;
  readonly changes: number;
  readonly peakMegabytes: number;
}

/** On a broker of its own, which lasts as long as the work. */
export function withBacklog<Result>(day: Day, work: (backlog: Backlog) => Promise<Result>): Promise<Result> {
  return withEnds(async (ends) => {
    const { brokers, stop } = await startKafka();
    ends.push(stop);
    const input = await inputTopic(brokers);
    ends.push(input.close);
    await input.fill(day.plan);
    const planEvents = input.sent;
    await input.fill(day.live);
    return work({ input, planEvents });
  });
}

/** Times `omloop serve`, with some options, on a new store in a folder. */
export async function timeBacklog(
  { input, planEvents }: Backlog,
  folder: string,
  options: readonly string[],
): Promise<CaughtUp> {
  const service = await catchUp(input, folder, options);
  try {
    const before = (await untilStored(service.url, planEvents)).input.applied;
    const started = performance.now();
    const { seq, outlets, input: counts } = await untilStored(service.url, input.sent);
    const seconds = (performance.now() - started) / 1000;
    if (counts.applied !== input.sent)
      throw new Error(`the service applied ${counts.applied} events of ${input.sent}`);
    for (const { error } of outlets ?? []) if (error) throw new Error(error);
    return {
      eventsPerSecond: (counts.applied - before) / seconds,
      changes: seq,
      peakMegabytes: await service.megabytes('VmHWM'),
    };
  } finally {
    await service.stop();
  }
}
