import { expect, inject, test } from 'vitest';
import { eventually, numbers, startSource, witness } from '../servers/witness.ts';

const brokers = [inject('kafka')];

/** An open transaction on partition 0 of the train events. */
async function begin(kafka, name) {
  const producer = await kafka.producer({ transactionalId: `${kafka.settings.topicPrefix}-${name}` });
  const transaction = await producer.transaction();
  const write = (value, key?) =>
    transaction.send({ topic: kafka.topics.trainEvents, messages: [{ key, value, partition: 0 }] });
  return { ...transaction, write };
}

async function withTrainTopic(config?) {
  const kafka = await witness(brokers);
  await kafka.create(kafka.topics.trainEvents, config);
  return { ...kafka, topic: kafka.topics.trainEvents };
}

const caughtUp = (source) => eventually(() => expect(source.status()).toMatchObject({ lag: 0 }));

test('both topics are created and read, with keys, times and content types', async () => {
  const { settings, topics, produce } = await witness(brokers);
  const { source, records } = startSource(settings);
  expect(source.status()).toMatchObject({ connected: false, lag: undefined });
  await caughtUp(source);

  const headers = { trace: 'x', 'Content-Type': 'application/msgpack' };
  await produce(topics.trainEvents, [{ key: '3020', value: 'late', headers, timestamp: '1799049600000' }]);
  await eventually(() => expect(records).toHaveLength(1));
  await produce(topics.materialEvents, [{ value: null }]);

  await eventually(() => expect(records).toHaveLength(2));
  expect(records[0]).toMatchObject({ topic: topics.trainEvents, offset: 0, timestamp: 1799049600000 });
  expect(records[0]).toMatchObject({ key: Buffer.from('3020'), contentType: 'application/msgpack' });
  expect(records[1]).toMatchObject({ topic: topics.materialEvents, key: null, value: null });
  expect(records[1].contentType).toBeUndefined();
});

test('a missing topic is named and not created, and is read once it exists', async () => {
  const { settings, topics, admin, create } = await withTrainTopic();
  const { source } = startSource({ ...settings, createTopics: false });

  await eventually(() => expect(source.status().error).toBe(`topic ${topics.materialEvents} does not exist`));
  expect(await admin.listTopics()).not.toContain(topics.materialEvents);

  await create(topics.materialEvents);
  await caughtUp(source);
  expect(source.status().error).toBeUndefined();
});

test('a stored offset inside a batch resumes there, whoever else still reads', async () => {
  const { settings, topic, produce } = await withTrainTopic();
  await produce(topic, numbers(10));
  const predecessor = startSource(settings);
  await caughtUp(predecessor.source);

  const { source, values } = startSource(settings, { offsets: [{ topic, partition: 0, next: 7 }] });

  await caughtUp(source);
  expect(values()).toEqual(['7', '8', '9']);
});

test.each(['gzip', 'snappy', 'lz4', 'zstd'])('records that Kafka compressed with %s', async (value) => {
  const { settings, topic, produce } = await withTrainTopic({
    configEntries: [{ name: 'compression.type', value }],
  });
  const written = numbers(3000).map((number) => number.padStart(500, 'x'));
  for (const from of [0, 1000, 2000]) await produce(topic, written.slice(from, from + 1000));

  const { source, values } = startSource(settings);

  await caughtUp(source);
  expect(values()).toEqual(written);
});

test('aborted records stay hidden when transactions nest, or a key looks like a marker', async () => {
  const kafka = await withTrainTopic();
  const [outer, inner, sound] = await Promise.all(['a', 'b', 'c'].map((name) => begin(kafka, name)));
  await outer.write('aborted');
  await inner.write('aborted', Buffer.alloc(4));
  await sound.write('committed', Buffer.alloc(4));
  await inner.write('aborted');
  await inner.abort();
  await outer.write('aborted');
  await outer.abort();
  await sound.commit();
  const again = await begin(kafka, 'a');
  await again.write('committed too');
  await again.commit();

  const { values } = startSource(kafka.settings);

  await eventually(() => expect(values()).toContain('committed too'));
  expect(values()).toEqual(['committed', 'committed too']);
});

test('markers and aborted records at the end leave no lag, here or in the mirrored group', async () => {
  const kafka = await withTrainTopic();
  const { settings, topic, admin } = kafka;
  await kafka.produce(topic, ['kept']);
  const transaction = await begin(kafka, 'a');
  await transaction.write('aborted');
  await transaction.abort();
  const { source, values } = startSource(settings);
  await eventually(() => expect(values()).toHaveLength(1));
  await caughtUp(source);

  source.mirrorOffsets([{ topic, partition: 0, next: 1 }]);

  await eventually(async () => {
    const [{ partitions }] = await admin.fetchOffsets({ groupId: settings.topicPrefix, topics: [topic] });
    expect(partitions[0].offset).toBe('3');
  });
  expect(values()).toEqual(['kept']);
  expect(source.status().lag).toBe(0);
});

test('while the queue is full nothing more is handed over, even on new connections, and lag grows', async () => {
  const { settings, topic, produce, admin, producer } = await withTrainTopic();
  let makeRoom = () => {};
  const room = new Promise<void>((resolve) => {
    makeRoom = resolve;
  });
  await produce(topic, numbers(5));
  const { source, values } = startSource(settings, { onRecords: () => room });
  await eventually(() => expect(values()).toHaveLength(5));

  await produce(topic, numbers(5, 5));
  await admin.createPartitions({ topicPartitions: [{ topic, count: 2 }] });
  await eventually(() => admin.fetchTopicOffsets(topic).then((all) => expect(all).toHaveLength(2)));
  await (await producer()).send({ topic, messages: [{ partition: 1, value: 'added' }] });
  await eventually(() => expect(source.status().lag).toBe(11));
  expect(values()).toHaveLength(5);

  makeRoom();
  await caughtUp(source);
  expect(values().filter((value) => value !== 'added')).toEqual(numbers(10));
  expect(values()).toHaveLength(11);
});

test('it stops while the queue is full', async () => {
  const { settings, topic, produce } = await withTrainTopic();
  await produce(topic, ['one']);
  const { source, values } = startSource(settings, { onRecords: () => new Promise(() => {}) });
  await eventually(() => expect(values()).toHaveLength(1));

  await source.stop();

  expect(source.status().connected).toBe(false);
});

test('records that a handler threw on are offered again', async () => {
  const { settings, topic, produce } = await withTrainTopic();
  await produce(topic, ['one']);
  let calls = 0;
  const { source, values } = startSource(settings, {
    async onRecords() {
      if (calls++ === 0) throw new TypeError('a bug');
    },
  });

  await caughtUp(source);
  expect(values()).toEqual(['one', 'one']);
});

test('records removed before they were read raise the alarm, unless nothing was ever read', async () => {
  const { settings, topic, produce, admin } = await withTrainTopic();
  await produce(topic, numbers(10));
  await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '8' }] });

  const resumed = startSource(settings, { offsets: [{ topic, partition: 0, next: 3 }] });
  const fresh = startSource(settings);

  for (const { source, values } of [resumed, fresh]) {
    await caughtUp(source);
    expect(values()).toEqual(['8', '9']);
  }
  expect([resumed.source.status().lost, fresh.source.status().lost]).toEqual([5, 0]);
  expect(resumed.log.lines.filter(({ level }) => level === 'error')).toHaveLength(1);
});

test('a topic that is deleted and made anew raises the alarm, and is read from its start', async () => {
  const { settings, topic, produce, admin } = await withTrainTopic();
  await produce(topic, numbers(5));
  const { source, values, records, log } = startSource(settings);
  await caughtUp(source);

  await admin.deleteTopics({ topics: [topic] });
  await eventually(() => expect(source.status().rewinds).toBe(1));
  await produce(topic, ['anew']);

  await eventually(() => expect(values()).toEqual([...numbers(5), 'anew']));
  expect(records[5].offset).toBe(0);
  expect(log.lines).toContainEqual(expect.objectContaining({ level: 'error' }));
});
