import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { Cluster } from '../pipelines/kafka/cluster.ts';
import { logBounds } from '../pipelines/kafka/fetch.ts';
import { topicNames } from '../pipelines/kafka/index.ts';
import { linesOf } from './day.ts';
import { type Served, startServe } from './service.ts';

/** A topic of train events with one partition, so that a day keeps its order. */
export interface InputTopic {
  readonly brokers: string[];
  readonly prefix: string;
  /** How many events it holds. */
  readonly sent: number;
  send(lines: readonly string[]): Promise<void>;
  /** Sends a file of JSON Lines. */
  fill(path: string): Promise<void>;
  /** Disconnects the producer. */
  close(): Promise<void>;
}

/** Makes a topic, by default under a fresh prefix, with kafkajs's ordinary producer. */
export async function inputTopic(brokers: string[], prefix = `bench-${randomUUID()}`): Promise<InputTopic> {
  const topic = topicNames(prefix).trainEvents;
  await createTopic(brokers, topic);
  const kafka = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING });
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  const input = {
    brokers,
    prefix,
    sent: 0,
    async send(lines: readonly string[]) {
      input.sent += lines.length;
      if (lines.length > 0)
        await producer.send({ topic, messages: lines.map((value) => ({ value, partition: 0 })) });
    },
    async fill(path: string) {
      for await (const lines of linesOf(path)) await input.send(lines);
    },
    close: () => producer.disconnect(),
  };
  return input;
}

/** The options with which `omloop serve` reads a topic. */
export function reading({ brokers, prefix }: Pick<InputTopic, 'brokers' | 'prefix'>): string[] {
  return ['--kafka', brokers.join(), '--topic-prefix', prefix];
}

/** Starts `omloop serve` on a new SQLite store, which goes when it stops, to read a topic from its beginning. */
export async function catchUp(
  input: InputTopic,
  folder: string,
  options: readonly string[] = [],
): Promise<Served> {
  const data = join(folder, randomUUID());
  const service = await startServe(['--data', data, ...reading(input), ...options]);
  return { ...service, stop: () => service.stop().then(() => rm(data, { recursive: true })) };
}

/** Resolves once each partition's leader answers, since a bulk load that comes sooner can stall. */
export async function createTopic(brokers: string[], topic: string, partitions = 1): Promise<void> {
  const cluster = new Cluster({ brokers, topicPrefix: '', createTopics: true }, [topic]);
  try {
    await cluster.open(partitions);
    for (const partition of cluster.partitions)
      await cluster.persist(async () => logBounds(await cluster.leader(partition), [partition], 'end'));
  } finally {
    cluster.close();
  }
}
