import { randomUUID } from 'node:crypto';
import kafkajs, { type Message } from 'kafkajs';
import { topicNames } from '../../pipelines/kafka/topics.ts';
import { type Received, subscribe } from '../servers/subscriber.ts';
import { insist } from './until.ts';

/** Of each input topic. */
export const PARTITIONS = 2;

const byPartition = (a, b): number => a.partition - b.partition;

export type Topics = Awaited<ReturnType<typeof createTopics>>;

/** Fresh topics with a replica on every broker, reached through an ordinary client. */
export async function createTopics(brokers: string[]) {
  const prefix = `faults-${randomUUID()}`;
  const names = topicNames(prefix);
  const inputs = [names.trainEvents, names.materialEvents];
  const kafka = new kafkajs.Kafka({
    brokers,
    logLevel: kafkajs.logLevel.NOTHING,
    retry: { initialRetryTime: 20, maxRetryTime: 500, retries: 10 },
  });
  const asGiven = {
    allowAutoTopicCreation: false,
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  };
  const [admin, producer] = [kafka.admin(), kafka.producer(asGiven)];
  await Promise.all([admin.connect(), producer.connect()]);
  const topics = [...inputs, names.conflicts, names.deadLetters].map((topic) => ({
    topic,
    numPartitions: inputs.includes(topic) ? PARTITIONS : 1,
    replicationFactor: brokers.length,
  }));
  await insist(() => admin.createTopics({ topics, waitForLeaders: false }));
  for (const { topic } of topics) await insist(() => admin.fetchTopicOffsets(topic));

  return {
    ...names,
    inputs,
    admin,
    flags: ['--kafka', brokers.join(), '--topic-prefix', prefix],
    transactional: () => kafka.producer({ ...asGiven, transactionalId: `${prefix}.upstream` }),
    /** A retry may repeat a record, so what was sent is read back from the topic. */
    produce: (topic: string, messages: Message[]) => insist(() => producer.send({ topic, messages })),
    subscribe: (topic: string) => subscribe(brokers, topic),
    ends: async (topic: string) =>
      (await insist(() => admin.fetchTopicOffsets(topic))).sort(byPartition).map(({ high }) => Number(high)),

    /** The offsets of one of the service's groups, by topic and then partition. */
    async committed(suffix: '' | '.outbox', topics: string[]): Promise<number[]> {
      const found = await insist(() => admin.fetchOffsets({ groupId: prefix + suffix, topics }));
      return topics
        .flatMap((topic) => found.find((each) => each.topic === topic).partitions.sort(byPartition))
        .map(({ offset }) => Math.max(0, Number(offset)));
    },

    /** Appends a last record to each partition, and gives all that a subscriber sees up to those. */
    async readToEnd(topic: string, last: string): Promise<Received[]> {
      const count = inputs.includes(topic) ? PARTITIONS : 1;
      await this.produce(
        topic,
        Array.from({ length: count }, (_, partition) => ({ partition, value: last })),
      );
      const ended = new Set<number>();
      const subscriber = await subscribe(brokers, topic, ({ value, partition }) => {
        if (value === last) ended.add(partition);
      });
      return subscriber.until(() => ended.size === count).finally(() => subscriber.close());
    },
    close: () => Promise.all([admin.disconnect(), producer.disconnect()]),
  };
}
