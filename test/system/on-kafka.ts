import { randomUUID } from 'node:crypto';
import kafkajs, { type Message } from 'kafkajs';
import { expect, inject, onTestFinished } from 'vitest';
import { createTopic } from '../../bench/kafka.ts';
import { scratchFolder } from '../scratch.ts';
import { subscribe } from '../servers/subscriber.ts';
import { delay, jsonLines, shuttle } from '../service/shuttle.ts';

/** Topics of one test's own, reached as another program would. */
export function ownTopics() {
  const broker = inject('kafka');
  const prefix = `test-${randomUUID()}`;
  const flags = ['--kafka', broker, '--topic-prefix', prefix];
  return {
    prefix,
    flags,
    serveArgs: ['serve', '--data', scratchFolder(), '--clock', 'events', ...flags],

    create: (topic: string) => createTopic([broker], `${prefix}.${topic}`),

    async produce(topic: string, messages: Message[]) {
      const kafka = new kafkajs.Kafka({ brokers: [broker], logLevel: kafkajs.logLevel.NOTHING });
      const producer = kafka.producer({ createPartitioner: () => () => 0 });
      await producer.connect();
      await producer.send({ topic: `${prefix}.${topic}`, messages }).finally(() => producer.disconnect());
    },

    /** Gives a function that waits for so many records, and gives all that have come. */
    async follow(topic: string, network = '') {
      const subscriber = await subscribe(broker, `${prefix}${network}.${topic}`);
      onTestFinished(() => subscriber.close());
      return async (count: number) =>
        (await subscriber.until(count)).map(({ key, value }) => ({ key, ...JSON.parse(value) }));
    },
  };
}

/** `send` to Kafka, `serve` from it, and the conflict back on Kafka. */
export async function expectRoundTrip({ run, serve }, encoding: string) {
  const { flags, serveArgs, follow } = ownTopics();
  const { stop } = await serve(serveArgs);
  const changes = await follow('conflicts');

  const sent = await run(
    ['send', ...flags, '--encoding', encoding, '-'],
    jsonLines([...shuttle(), delay(10)]),
  );

  expect(sent).toEqual({ code: 0, stdout: 'Sent 8 events to Kafka.\n', stderr: '' });
  // The two input topics have no order between them, so the trips may be uncovered at first.
  let seen = [];
  while (!seen.some(({ conflict }) => conflict.shortfall === 360)) seen = await changes(seen.length + 1);
  expect(await stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
}
