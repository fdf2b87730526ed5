import { expect, inject, test } from 'vitest';
import { eventually, numbers, startSink, witness } from '../servers/witness.ts';

const brokers = [inject('kafka')];

const reaches = ({ published }, seq) => eventually(() => expect(published.conflicts).toBe(seq));

test('both channels come out in order, on one partition, with keys and a content type', async () => {
  const { settings, topics, subscribe, admin } = await witness(brokers);
  const letters = numbers(4).map((digit) => digit.repeat(899_000));
  const bytes = letters.map((letter) => new TextEncoder().encode(letter));
  const { published } = startSink(settings, { conflicts: numbers(5000), 'dead-letters': bytes });
  const conflicts = await subscribe(topics.conflicts);
  const deadLetters = await subscribe(topics.deadLetters);

  await conflicts.until(5000);
  await deadLetters.until(4);

  expect(conflicts.values()).toEqual(numbers(5000));
  expect(conflicts.records[0]).toMatchObject({ key: 'key-1', contentType: 'application/json' });
  expect(deadLetters.values()).toEqual(letters);
  expect(await admin.fetchTopicOffsets(topics.conflicts)).toHaveLength(1);
  await eventually(() => expect(published).toEqual({ conflicts: 5000, 'dead-letters': 4 }));
});

test('transactions follow each other without an error, and stopping publishes the rest', async () => {
  const { settings, topics, subscribe } = await witness(brokers);
  const conflicts = ['0'];
  let leaseChecks = 0;
  const { sink } = startSink(
    settings,
    { conflicts },
    {
      holdsLease: () => ++leaseChecks > 0,
      onPublished(_, seq) {
        if (seq < 100) conflicts.push(String(seq));
      },
    },
  );
  const subscriber = await subscribe(topics.conflicts);
  await subscriber.until(100);

  conflicts.push('100');
  await sink.stop();

  await subscriber.until(101);
  expect(subscriber.values()).toEqual(numbers(101));
  // One fencing asks before and after it.
  expect(leaseChecks).toBe(2);
});

test('a transaction that was opened early holds up no subscriber, and ends once the flow does', async () => {
  const { settings, topics, subscribe, produce, admin } = await witness(brokers);
  const conflicts = ['0'];
  const onPublished = (_, seq) => seq < 20 && conflicts.push(String(seq));
  startSink(settings, { conflicts }, { onPublished });
  const subscriber = await subscribe(topics.conflicts);
  await subscriber.until(20);

  await produce(topics.conflicts, ['20']);

  await subscriber.until(21);
  expect(subscriber.values()).toEqual(numbers(21));
  // Each record of the sink has its marker, and the empty transaction has one too.
  await eventually(async () => expect((await admin.fetchTopicOffsets(topics.conflicts))[0].high).toBe('42'));
});

test('a successor repeats nothing, though the store noted nothing of the commit just before', async () => {
  const { settings, topics, subscribe } = await witness(brokers);
  const conflicts: string[] = [];
  for (const value of numbers(25)) {
    conflicts.push(value);
    await new Promise<void>((resolve) => {
      const onPublished = (_, seq) => seq === conflicts.length && resolve();
      startSink(settings, { conflicts: [...conflicts] }, { onPublished });
    });
  }

  const subscriber = await subscribe(topics.conflicts);
  await subscriber.until((records) => records.at(-1)?.value === '24');
  expect(subscriber.values()).toEqual(numbers(25));
});

test("a dead predecessor's open transaction is aborted, cursor and all", async () => {
  const { settings, topics, subscribe, producer, create } = await witness(brokers);
  await create(topics.conflicts);
  const name = `${settings.topicPrefix}.outbox`;
  const open = await (await producer({ transactionalId: name })).transaction();
  await open.send({ topic: topics.conflicts, messages: [{ value: 'never committed' }] });
  const cursor = { partition: 0, offset: '1', metadata: 'first' };
  await open.sendOffsets({
    consumerGroupId: name,
    topics: [{ topic: topics.conflicts, partitions: [cursor] }],
  });

  startSink(settings, { conflicts: numbers(2) });

  const subscriber = await subscribe(topics.conflicts);
  await subscriber.until(2);
  expect(subscriber.values()).toEqual(numbers(2));
  await expect(open.commit()).rejects.toThrow();
});

test('a fenced sink fences back only while it holds the lease, and then repeats nothing', async () => {
  const { settings, topics, subscribe } = await witness(brokers);
  const conflicts = numbers(2);
  let leader = 'old';
  const old = startSink(settings, { conflicts }, { holdsLease: () => leader === 'old' });
  await reaches(old, 2);

  leader = 'new';
  await reaches(startSink(settings, { conflicts: numbers(3) }), 3);
  conflicts.push('2', '3');
  old.sink.wake();
  await eventually(() => expect(old.sink.status().error).toMatch(/does not hold the lease/));
  expect(old.published.conflicts).toBe(2);

  leader = 'old';
  const subscriber = await subscribe(topics.conflicts);
  await subscriber.until((records) => records.at(-1)?.value === '3');
  expect(subscriber.values()).toEqual(numbers(4));
});

test("another stream's cursor counts as 0, and the store's note as a lower bound", async () => {
  const { settings, topics, subscribe } = await witness(brokers);
  await reaches(startSink(settings, { conflicts: ['a', 'b', 'c'] }), 3);
  await reaches(startSink(settings, { conflicts: ['d'] }, { stream: 'second' }), 1);

  const published = { conflicts: 1, 'dead-letters': 0 };
  startSink(settings, { conflicts: ['known', 'e'] }, { stream: 'third', published });

  const subscriber = await subscribe(topics.conflicts);
  await subscriber.until(5);
  expect(subscriber.values()).toEqual(['a', 'b', 'c', 'd', 'e']);
});

test('an outbox that cannot be read is reported and tried again, and does not hold up a stop', async () => {
  const { settings } = await witness(brokers);
  let read = () => Promise.reject(new Error('the store is down'));
  const { sink } = startSink(settings, {}, { outbox: { read: () => read() } });
  await eventually(() => expect(sink.status().error).toBe('the store is down'));

  read = () => new Promise(() => {});
  await eventually(() => expect(sink.status()).toEqual({ connected: true }));
  await sink.stop();

  expect(sink.status().connected).toBe(false);
});
