import { join } from 'node:path';
import { openSender } from '../../pipelines/kafka/index.ts';
import { loadConfig } from '../../src/config.ts';
import { kafkaSettings } from '../../src/kafka-settings.ts';
import { KAFKA_OPTIONS } from '../../src/options.ts';
import { startKafka } from '../../test/servers/kafka.ts';
import { startServe } from '../service.ts';
import { eventsOf, type Inputs } from './inputs.ts';
import { counted, type Line, type Timing, until, watched } from './lines.ts';

const SEND_EVENTS = 1000;

/** Each backlog is in the topics before the service starts. The time counts from when it listens. */
export async function* overKafka({ folder, small, national }: Inputs): AsyncGenerator<Line> {
  const broker = await startKafka();
  const kafka = broker.brokers.join();
  try {
    for (const [day, encoding] of [
      [small, 'json'],
      [small, 'msgpack'],
      [national, 'json'],
      [national, 'msgpack'],
    ] as const) {
      const topicPrefix = `${day.name}-${encoding}`;
      const options = ['--data', join(folder, topicPrefix), '--kafka', kafka, '--topic-prefix', topicPrefix];
      const settings = kafkaSettings(await loadConfig({ kafka, topicPrefix }, KAFKA_OPTIONS));
      let sent = 0;
      const catchUp = async (lines: readonly string[]): Promise<Timing> => {
        const sender = await openSender(settings);
        for (let first = 0; first < lines.length; first += SEND_EVENTS)
          await sender.send(eventsOf(lines.slice(first, first + SEND_EVENTS)), encoding);
        await sender.close();
        sent += lines.length;
        const { url, status, stop } = await startServe(options);
        const listening = performance.now();
        let seconds = 0;
        const timing = await watched(url, async () => {
          await until(async () => (await status()).input.applied >= sent);
          seconds = (performance.now() - listening) / 1000;
        }).finally(stop);
        return { ...timing, seconds };
      };

      const work = `Kafka, ${encoding === 'json' ? 'JSON' : 'MessagePack'}`;
      const input = (lines: readonly string[]): string => `${day.name}, ${counted(lines.length, 'events')}`;
      const morning = [...day.plan, ...day.morning];
      yield { work: `${work}: a plan and a morning`, input: input(morning), ...(await catchUp(morning)) };
      if (day === national)
        yield {
          work: `${work}: an hour of backlog`,
          input: input(day.nextHour),
          ...(await catchUp(day.nextHour)),
        };
    }
  } finally {
    await broker.stop();
  }
}
