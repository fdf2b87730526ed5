import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { kindsOf, RULES } from '../../domain/rules/index.ts';
import { startKafka } from '../../test/servers/kafka.ts';
import type { Compare } from '../comparison.ts';
import { type Day, linesOf } from '../day.ts';
import { startServe } from '../service.ts';

const PREFIX = 'catch-up';
const LIMIT_MEGABYTES = 300;
const RULES_OFF = kindsOf(RULES).flatMap((kind) => ['--rule', `${kind}=off`]);

/** How many events the topic holds. */
type Backlog = Record<keyof Day, number>;

/** `omloop serve` on SQLite, started behind a whole day on Kafka: with every rule, and with none. */
export const compare: Compare = async (bench) => {
  const day = await bench.day(1);
  const { brokers, stop } = await startKafka();
  const turns = [];
  try {
    const backlog = await fill(brokers, day);
    for (let run = 0; run < bench.runs; run++) {
      const off = await catchUp(brokers, backlog, bench.folder, RULES_OFF);
      const on = await catchUp(brokers, backlog, bench.folder, []);
      if (off.changes > 0 || on.changes === 0) throw new Error('the rules were not as they should be');
      turns.push({ on, off });
    }
  } finally {
    await stop();
  }
  return [
    {
      row: 7,
      work: 'Catching up on a day from Kafka, stored',
      peer: 'Omloop with every rule off',
      unit: 'events/s',
      better: 'higher',
      target: 1 / 2,
      turns: turns.map(({ on, off }) => ({ ours: on.eventsPerSecond, peer: off.eventsPerSecond })),
    },
    {
      row: 7,
      work: 'Peak resident memory over that day',
      peer: 'the limit',
      unit: 'MB',
      better: 'lower',
      target: 1,
      turns: turns.map(({ on }) => ({ ours: on.peakMegabytes, peer: LIMIT_MEGABYTES })),
    },
  ];
};

/** One partition, so that the day keeps its order. */
async function fill(brokers: string[], day: Day): Promise<Backlog> {
  const topic = `${PREFIX}.train-events`;
  const kafka = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING });
  const admin = kafka.admin();
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await Promise.all([admin.connect(), producer.connect()]);
  await admin.createTopics({ topics: [{ topic, numPartitions: 1 }] });
  const backlog = { plan: 0, live: 0 };
  for (const part of ['plan', 'live'] as const) {
    for await (const lines of linesOf(day[part])) {
      backlog[part] += lines.length;
      await producer.send({ topic, messages: lines.map((value) => ({ value, partition: 0 })) });
    }
  }
  await Promise.all([admin.disconnect(), producer.disconnect()]);
  return backlog;
}

/** The rate is of the live events, up to when the last is stored. Changes are published meanwhile. */
async function catchUp(brokers: string[], backlog: Backlog, folder: string, options: readonly string[]) {
  const data = await mkdtemp(join(folder, PREFIX));
  const kafka = ['--kafka', brokers.join(), '--topic-prefix', PREFIX];
  const service = await startServe(['--data', data, ...kafka, ...options]);
  const stored = async (events: number) => {
    for (; ; await sleep(50)) {
      const status = await service.status();
      const { applied, rejected } = status.input;
      if (rejected > 0) throw new Error('the service rejected an event');
      if (applied >= events) return { applied, changes: status.seq, seconds: performance.now() / 1000 };
    }
  };
  try {
    const all = backlog.plan + backlog.live;
    const start = await stored(backlog.plan);
    const end = await stored(all);
    if (end.applied !== all) throw new Error(`the service applied ${end.applied} events of ${all}`);
    return {
      eventsPerSecond: (end.applied - start.applied) / (end.seconds - start.seconds),
      changes: end.changes,
      peakMegabytes: await service.megabytes('VmHWM'),
    };
  } finally {
    await service.stop();
    await rm(data, { recursive: true });
  }
}
