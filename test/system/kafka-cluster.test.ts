import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openSender } from '../../pipelines/kafka/index.ts';
import { startKafka, type TestKafka } from '../servers/kafka.ts';
import {
  delays,
  delaysByTrip,
  eventually,
  numbers,
  startSink,
  startSource,
  witness,
} from '../servers/witness.ts';

let cluster: TestKafka;

const on = (...brokers) => ({
  replicaAssignment: brokers.map((broker, partition) => ({ partition, replicas: [broker] })),
});

// These tests kill brokers, so they have their own. The coordinators live on the first.
beforeAll(async () => {
  cluster = await startKafka({ brokers: 2 });
});
afterAll(() => cluster?.stop());

async function onFirstBroker() {
  const kafka = await witness(cluster.brokers.slice(0, 1));
  const existing = await kafka.admin.listTopics();
  for (const topic of ['__consumer_offsets', '__transaction_state']) {
    if (!existing.includes(topic)) await kafka.create(topic, on(1));
  }
  for (const topic of [kafka.topics.materialEvents, kafka.topics.deadLetters])
    await kafka.create(topic, on(1));
  return kafka;
}

test('nothing is dropped or repeated when a leader moves to a broker that has already answered', async () => {
  const { settings, topics, admin, create, subscribe } = await onFirstBroker();
  await create(topics.trainEvents, on(1, 2));
  await create(topics.conflicts, on(2));
  const conflicts = numbers(3);
  const { values } = startSource(settings);
  const { sink, published } = startSink(settings, { conflicts });
  const sender = await openSender(settings);
  onTestFinished(() => sender.close());
  await sender.send(delays(10, 3));
  await eventually(() => expect(published.conflicts).toBe(3));

  const moves = [
    { topic: topics.trainEvents, partitionAssignment: [{ partition: 1, replicas: [1] }] },
    { topic: topics.conflicts, partitionAssignment: [{ partition: 0, replicas: [1] }] },
  ];
  await eventually(() => admin.alterPartitionReassignments({ topics: moves }));
  await eventually(async () => {
    const described = await admin.fetchTopicMetadata({ topics: moves.map(({ topic }) => topic) });
    expect(described.topics.flatMap((it) => it.partitions.map(({ leader }) => leader))).toEqual([1, 1, 1]);
  });
  await sender.send(delays(10, 3, 3));
  conflicts.push(...numbers(3, 3));
  sink.wake();

  await eventually(() => expect(delaysByTrip(values())).toEqual(Array(10).fill(numbers(6))));
  const subscriber = await subscribe(topics.conflicts);
  await subscriber.until(6);
  expect(subscriber.values()).toEqual(numbers(6));
});

test('SASL lets the right password in, and keeps the wrong one out of the error', async () => {
  const { settings } = await witness(cluster.brokers);
  const as = (password) => ({
    ...settings,
    brokers: [cluster.nodes[0].saslAddress],
    sasl: { mechanism: 'plain', username: 'omloop', password } as const,
  });
  const { values } = startSource(as('test-password'));
  const sender = await openSender(as('test-password'));
  await sender.send(delays(1, 2));
  await sender.close();
  await eventually(() => expect(values()).toHaveLength(2));

  const { message } = await openSender(as('mistyped')).catch((error) => error);

  expect(message).toMatch(/authentication failed/i);
  expect(message).not.toContain('mistyped');
});

test('a leaderless partition holds up only itself, whether it is ours or unrelated', async () => {
  const ours = await onFirstBroker();
  const { settings, topics, subscribe } = await witness(cluster.brokers);
  await ours.create('unrelated', on(2));
  await ours.create(ours.topics.trainEvents, on(1, 2));
  await ours.produce(ours.topics.trainEvents, ['reachable'], 0);
  await ours.produce(ours.topics.trainEvents, ['stranded'], 1);

  await cluster.nodes[1].kill();

  const { source, values } = startSource(ours.settings);
  await eventually(() => expect(source.status().error).toBe(`no leader for ${ours.topics.trainEvents}/1`));
  await eventually(() => expect(values()).toEqual(['reachable']));
  expect(source.status().lag).toBeUndefined();

  const { published } = startSink(settings, { conflicts: numbers(2) });
  await eventually(() => expect(published.conflicts).toBe(2));

  await cluster.nodes[1].start();
  await eventually(() => expect(values()).toEqual(['reachable', 'stranded']));
  expect(await (await subscribe(topics.conflicts)).until(2)).toHaveLength(2);
});

test('a broker killed amid transactions costs no record, repeats none, and floods no log', async () => {
  const { settings, topics, create, produce, subscribe } = await onFirstBroker();
  await create(topics.trainEvents, on(1));
  await create(topics.conflicts, on(1));
  await produce(topics.trainEvents, numbers(3));
  const reader = startSource(settings);
  const conflicts = ['0'];
  let last = Infinity;
  const writer = startSink(
    settings,
    { conflicts },
    {
      onPublished(_, seq) {
        if (seq < last) conflicts.push(String(conflicts.length));
      },
    },
  );
  await eventually(() => expect(conflicts.length).toBeGreaterThan(20));

  await cluster.nodes[0].kill();
  last = conflicts.length + 20;
  await eventually(() => expect(reader.source.status()).toMatchObject({ connected: false, lag: undefined }));
  await cluster.nodes[0].start();
  await produce(topics.trainEvents, numbers(3, 3));

  await eventually(() => expect(reader.values()).toEqual(numbers(6)));
  await eventually(() => expect(conflicts).toHaveLength(last));
  const subscriber = await subscribe(topics.conflicts);
  await subscriber.until(last);
  expect(subscriber.values()).toEqual(numbers(last));
  for (const { log } of [reader, writer]) expect(log.lines.length).toBeLessThanOrEqual(3);
});
