import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { subscribe } from '../test/servers/subscriber.ts';
import { type Day, linesOf } from './day.ts';
import { type Figures, percentile } from './figures.ts';
import { startServe } from './service.ts';

/** The paced stretch starts as the storm breaks, and runs at 1,000 events a second in sends of ten. */
const STORM = '2027-01-04T15:45';
const SENDS = { warmUp: 500, timed: 1500, everyMilliseconds: 10, events: 10 };

/** One event in each send changes a known conflict, and carries its number into the message. */
const at = '2027-01-04T03:55:00+01:00';
const date = '2027-01-04';
const PROBE_PLAN = [
  {
    type: 'trip.set',
    at,
    trip: 'probe',
    date,
    calls: [
      { station: 'A', departure: '2027-01-04T23:00:00+01:00' },
      { station: 'B', arrival: '2027-01-04T23:30:00+01:00' },
    ],
  },
  { type: 'duty.set', at, duty: 'probe', date, unit: 'probe', legs: [{ trip: 'probe' }] },
].map((event) => JSON.stringify(event));
const probe = (serial: number): string =>
  JSON.stringify({
    type: 'defect.reported',
    at,
    defect: 'probe',
    unit: 'probe',
    effect: 'immobile',
    text: `probe ${serial}`,
  });

/** `omloop serve` on SQLite, fed through one partition so that the day keeps its order. */
export async function throughKafka(brokers: string[], day: Day, folder: string): Promise<Figures> {
  const prefix = `bench-${randomUUID()}`;
  const topic = `${prefix}.train-events`;
  const kafka = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING });
  const admin = kafka.admin();
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await Promise.all([admin.connect(), producer.connect()]);
  await admin.createTopics({ topics: [{ topic, numPartitions: 1 }] });
  let sent = 0;
  const send = async (lines: readonly string[]): Promise<void> => {
    sent += lines.length;
    if (lines.length > 0)
      await producer.send({ topic, messages: lines.map((value) => ({ value, partition: 0 })) });
  };

  for await (const lines of linesOf(day.plan)) await send(lines);
  await send(PROBE_PLAN);
  const planned = sent;
  const evening: string[] = [];
  for await (const lines of linesOf(day.live)) {
    if (evening.length > 0 || (lines.length > 0 && JSON.parse(lines[0]).at >= STORM)) evening.push(...lines);
    else await send(lines);
  }

  const data = join(folder, prefix);
  const service = await startServe(['--data', data, '--kafka', brokers.join(), '--topic-prefix', prefix]);
  try {
    const started = performance.now();
    const stored = async (events: number): Promise<number> => {
      for (; ; await sleep(50)) {
        const { input } = await service.status();
        if (input.rejected > 0) throw new Error('the service rejected an event');
        if (input.applied >= events) return (performance.now() - started) / 1000;
      }
    };
    const planSeconds = await stored(planned);
    const eventsPerSecond = (sent - planned) / ((await stored(sent)) - planSeconds);
    const latencies = await paced(brokers, `${prefix}.conflicts`, evening, send);
    for (let first = 0; first < evening.length; first += 1000) await send(evening.slice(first, first + 1000));
    await stored(sent);
    return {
      eventsPerSecond,
      p50Milliseconds: percentile(latencies, 0.5),
      p99Milliseconds: percentile(latencies, 0.99),
      planSeconds,
      peakMegabytes: await service.megabytes('VmHWM'),
    };
  } finally {
    await service.stop();
    await admin.deleteTopics({ topics: [topic] });
    await Promise.all([admin.disconnect(), producer.disconnect(), rm(data, { recursive: true })]);
  }
}

/** The time from when each probe was due to be sent until a `read_committed` subscriber has its change. */
async function paced(
  brokers: string[],
  topic: string,
  lines: string[],
  send: (lines: readonly string[]) => Promise<void>,
): Promise<number[]> {
  const received = new Map<number, number>();
  const subscriber = await subscribe(brokers, topic, ({ value, receivedAt }) => {
    const serial = /\(probe (\d+)\)/.exec(value)?.[1];
    if (serial) received.set(Number(serial), receivedAt);
  });
  await send([probe(0)]);
  await subscriber.until(() => received.has(0));

  const start = performance.now();
  const due = (serial: number): number => start + serial * SENDS.everyMilliseconds;
  const last = SENDS.warmUp + SENDS.timed;
  for (let serial = 1; serial <= last; serial++) {
    while (performance.now() < due(serial)) await sleep(Math.max(1, due(serial) - performance.now()));
    await send([...lines.splice(0, SENDS.events - 1), probe(serial)]);
  }
  await subscriber.until(() => received.has(last));
  await subscriber.close();
  return [...received].flatMap(([serial, time]) => (serial > SENDS.warmUp ? time - due(serial) : []));
}
