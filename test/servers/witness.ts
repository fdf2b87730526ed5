import { randomUUID } from 'node:crypto';
import kafkajs, {
  type Admin,
  type ITopicConfig,
  type Message,
  type Producer,
  type ProducerConfig,
} from 'kafkajs';
import { onTestFinished, vi } from 'vitest';
import type { Event } from '../../domain/events/schemas.ts';
import * as omloop from '../../pipelines/kafka/index.ts';
import { type Subscriber, subscribe } from './subscriber.ts';

export const eventually = <Result>(check: () => Result | Promise<Result>): Promise<Result> =>
  vi.waitFor(check, { timeout: 45_000, interval: 20 });

export const numbers = (count: number, from = 0): string[] =>
  Array.from({ length: count }, (_, index) => String(from + index));

export const delays = (trips: number, each: number, from = 0): Event[] =>
  numbers(each, from).flatMap((delay) =>
    numbers(trips).map((trip) => ({
      type: 'trip.delayed',
      at: '2027-01-04T08:00:00+01:00',
      trip,
      date: '2027-01-04',
      delay: Number(delay),
    })),
  );

/** The delays that came for each trip, in order. */
export function delaysByTrip(values: string[]): string[][] {
  const trips: string[][] = [];
  for (const { trip, delay } of values.map((value) => JSON.parse(value))) {
    trips[trip] ??= [];
    trips[trip].push(String(delay));
  }
  return trips;
}

/** A log that keeps everything above debug level. */
export function keptLog() {
  const lines: { level: string; message: string; fields: object }[] = [];
  const keep = (level: string) => (fields: object, message: string) => lines.push({ level, message, fields });
  return { lines, debug() {}, info: keep('info'), warn: keep('warn'), error: keep('error') };
}

/** A running source that collects what it is handed, until the test ends. */
export function startSource(settings: omloop.KafkaSettings, options: Partial<omloop.SourceOptions> = {}) {
  const log = keptLog();
  const records: omloop.KafkaRecord[] = [];
  const source = new omloop.KafkaSource(settings, {
    offsets: options.offsets ?? [],
    log,
    async onRecords(batch) {
      for (const record of batch) records.push(record);
      await options.onRecords?.(batch);
    },
  });
  source.start();
  onTestFinished(() => source.stop());
  return { source, log, records, values: () => records.map(({ value }) => String(value)) };
}

/** A running sink whose outbox is two arrays of values, until the test ends. */
export function startSink(
  settings: omloop.KafkaSettings,
  outbox: Partial<Record<omloop.Channel, (string | Uint8Array)[]>>,
  options: Partial<omloop.SinkOptions> = {},
) {
  const log = keptLog();
  const published = { conflicts: 0, 'dead-letters': 0 };
  const sink = new omloop.KafkaSink(settings, {
    stream: 'first',
    log,
    outbox: {
      read: async (channel, after, limit) =>
        (outbox[channel] ?? [])
          .slice(after, after + limit)
          .map((value, index) => ({ seq: after + index + 1, key: `key-${after + index + 1}`, value })),
    },
    published,
    onPublished(channel, seq) {
      published[channel] = seq;
    },
    ...options,
  });
  sink.start();
  onTestFinished(() => sink.stop());
  return { sink, log, published };
}

/** Fresh topic names, and an ordinary client that plays the other systems on the cluster. */
export async function witness(brokers: string[]) {
  const settings = { brokers, topicPrefix: `test-${randomUUID()}`, createTopics: true };
  const topics = omloop.topicNames(settings.topicPrefix);
  const kafka = new kafkajs.Kafka({
    brokers,
    logLevel: kafkajs.logLevel.NOTHING,
    retry: { initialRetryTime: 10, maxRetryTime: 500, retries: 40 },
  });

  async function connected<Client extends Admin | Producer>(client: Client): Promise<Client> {
    await client.connect();
    onTestFinished(() => client.disconnect());
    return client;
  }
  const producer = (config?: ProducerConfig): Promise<Producer> =>
    connected(kafka.producer({ allowAutoTopicCreation: false, ...config }));
  const admin = await connected(kafka.admin());
  const plain = await producer();

  return {
    settings,
    topics,
    admin,
    producer,
    async subscribe(topic: string): Promise<Subscriber & { values(): string[] }> {
      const subscriber = await subscribe(brokers, topic);
      onTestFinished(() => subscriber.close());
      return { ...subscriber, values: () => subscriber.records.map(({ value }) => value) };
    },
    async create(topic: string, config: Omit<ITopicConfig, 'topic'> = {}) {
      // The client may ask a broker that has yet to hear of the topic before this one.
      await eventually(() => admin.createTopics({ topics: [{ topic, ...config }], waitForLeaders: false }));
      await eventually(() => admin.fetchTopicOffsets(topic));
    },
    produce: (topic: string, messages: (string | Message)[], partition = 0) =>
      eventually(() =>
        plain.send({
          topic,
          messages: messages.map((it) => (typeof it === 'string' ? { value: it, partition } : it)),
        }),
      ),
  };
}
