import { unpack } from 'msgpackr';
import { expect, inject, onTestFinished, test } from 'vitest';
import { Refusal } from '../../domain/refusal.ts';
import { openSender } from '../../pipelines/kafka/index.ts';
import { delays, delaysByTrip, eventually, numbers, startSource, witness } from '../servers/witness.ts';

const brokers = [inject('kafka')];

async function open(settings) {
  const sender = await openSender(settings);
  onTestFinished(() => sender.close());
  return sender;
}

test('megabytes in overlapping sends keep the order of each trip', async () => {
  const { settings, topics, create, subscribe } = await witness(brokers);
  await create(topics.trainEvents, { numPartitions: 3 });
  const sender = await open(settings);

  await Promise.all([sender.send(delays(20, 2000)), sender.send(delays(20, 5, 2000))]);

  const subscriber = await subscribe(topics.trainEvents);
  await subscriber.until(20 * 2005);
  expect(delaysByTrip(subscriber.values())).toEqual(Array(20).fill(numbers(2005)));
  expect(new Set(subscriber.records.map(({ partition }) => partition)).size).toBe(3);
});

test('MessagePack is plain maps, and is named in a header', async () => {
  const { settings, topics } = await witness(brokers);
  const event = { type: 'defect.cleared', at: '2027-01-04T08:00:00Z', defect: 'door' } as const;

  await (await open(settings)).send([event], 'msgpack');

  const { records } = startSource(settings);
  await eventually(() => expect(records).toHaveLength(1));
  expect(records[0]).toMatchObject({ topic: topics.materialEvents, contentType: 'application/msgpack' });
  const MAP_16 = 0xde;
  expect(records[0].value[0]).toBe(MAP_16);
  expect(unpack(records[0].value)).toEqual(event);
});

test('an event that is too large is refused, and the sender goes on', async () => {
  const { settings, topics, create, subscribe } = await witness(brokers);
  await create(topics.trainEvents, { configEntries: [{ name: 'max.message.bytes', value: '5000' }] });
  const sender = await open(settings);
  const padded = (length) => [{ ...delays(1, 1)[0], source: 'x'.repeat(length) }];

  await expect(sender.send(padded(1_100_000))).rejects.toThrow(Refusal);
  await expect(sender.send(padded(6000))).rejects.toThrow(`cannot write to ${topics.trainEvents}/0`);
  await sender.send(delays(1, 2));

  const subscriber = await subscribe(topics.trainEvents);
  await subscriber.until(2);
  expect(delaysByTrip(subscriber.values())).toEqual([numbers(2)]);
});

test('missing topics are named when they may not be created', async () => {
  const { settings, topics } = await witness(brokers);

  await expect(openSender({ ...settings, createTopics: false })).rejects.toThrow(topics.trainEvents);
});
