import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';

export interface Received {
  partition: number;
  offset: number;
  key: string | undefined;
  /** The value as text. */
  value: string;
  contentType: string | undefined;
  /** By `performance.now()`. */
  receivedAt: number;
}

export interface Subscriber {
  records: Received[];
  /** Resolves once there are this many records, or once they pass the test. */
  until(enough: number | ((records: Received[]) => boolean), timeoutMs?: number): Promise<Received[]>;
  close(): Promise<void>;
}

const PATIENCE_MS = 60_000;

/**
 * Collects a topic from its beginning, as a `read_committed` subscriber, once the topic exists.
 * It is kafkajs's ordinary consumer, and so a witness that shares no reading code with the product.
 */
export async function subscribe(
  brokers: string | string[],
  topic: string,
  onRecord?: (record: Received) => void,
): Promise<Subscriber> {
  const kafka = new kafkajs.Kafka({
    brokers: [brokers].flat(),
    logLevel: kafkajs.logLevel.NOTHING,
    retry: { initialRetryTime: 20, maxRetryTime: 500, retries: 30 },
  });
  const consumer = kafka.consumer({
    groupId: `subscriber-${randomUUID()}`,
    allowAutoTopicCreation: false,
    maxWaitTimeInMs: 100,
  });
  const records: Received[] = [];
  const reached: number[] = [];

  await consumer.connect();
  const subscribed = (): Promise<boolean> =>
    consumer.subscribe({ topic, fromBeginning: true }).then(
      () => true,
      () => false,
    );
  if (!(await poll(subscribed, PATIENCE_MS))) {
    await consumer.disconnect();
    throw new Error(`topic ${topic} did not appear`);
  }
  await consumer.run({
    autoCommit: false,
    async eachBatch({ batch: { partition, messages } }) {
      const receivedAt = performance.now();
      for (const { key, value, headers, ...message } of messages) {
        const offset = Number(message.offset);
        // Having committed nothing, it starts over when it rejoins.
        if (offset <= reached[partition]) continue;
        reached[partition] = offset;
        const contentType = headers?.['content-type']?.toString();
        const text = value?.toString() ?? '';
        const record = { partition, offset, key: key?.toString(), value: text, contentType, receivedAt };
        records.push(record);
        onRecord?.(record);
      }
    },
  });

  return {
    records,
    async until(enough, timeoutMs = PATIENCE_MS) {
      const done = (): boolean => (typeof enough === 'number' ? records.length >= enough : enough(records));
      if (await poll(done, timeoutMs)) return records;
      throw new Error(`${topic} gave ${records.length} records, and not what was awaited`);
    },
    close: () => consumer.disconnect(),
  };
}

async function poll(done: () => boolean | Promise<boolean>, timeoutMs: number): Promise<boolean> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(20)) {
    if (await done()) return true;
  }
  return false;
}
