import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { expect, inject, onTestFinished, test } from 'vitest';
import { createTopic } from '../../bench/kafka.ts';
import { openDatabase } from '../../mapstore/open.ts';
import { Random } from '../../pipelines/simulator/random.ts';
import { from, kafkaTopic } from '../../src/pipelines.ts';
import { commandLine, ROOT } from '../cli/command.ts';
import { given } from '../pipelines/running.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { startPostgres } from '../servers/postgres.ts';
import { ownTopics } from './on-kafka.ts';

const SEED = 1;
const KILLS = 6;
const node = commandLine([process.execPath]);

/** A program that runs a pipeline with a checkpoint after each batch, and is killed some milliseconds into its nth write. */
function program(flow, sink, options) {
  const checkpoint = join(scratchFolder(), 'job');
  return scratchFile(
    'job.mjs',
    `import { Worker } from 'node:worker_threads';
    import { count, files, from, kafkaTopic, kafkaTopics, sqlTable, tumbling } from '${join(ROOT, 'dist/src/pipelines.js')}';
    let [writes, milliseconds] = process.argv.slice(2).map(Number);
    const trigger = new Int32Array(new SharedArrayBuffer(8));
    const killer = new Worker(
      \`const [trigger, milliseconds] = require('node:worker_threads').workerData;
      Atomics.wait(trigger, 0, 0);
      Atomics.wait(trigger, 1, 0, milliseconds);
      process.kill(process.pid, 'SIGKILL');\`,
      { eval: true, workerData: [trigger, milliseconds] },
    );
    await new Promise((resolve) => killer.on('online', resolve));
    if (writes === 0) killer.unref();
    const sink = ${sink};
    const watched = { ...sink, async open(writing) {
      const writer = await sink.open(writing);
      return { ...writer, write(...written) {
        if (--writes === 0) { trigger[0] = 1; Atomics.notify(trigger, 0); }
        return writer.write(...written);
      } };
    } };
    await ${flow}.to(watched).run(${JSON.stringify({ ...options, checkpoint, checkpointSeconds: 0 })});`,
  );
}

async function killRepeatedly(file, random, longestMilliseconds, before = async () => {}) {
  for (let kill = 0; kill < KILLS; kill++) {
    await before(kill);
    const { code, stderr } = await node.run([file, '1', `${random.fraction() * longestMilliseconds}`]);
    expect({ code, stderr }).toEqual({ code: null, stderr: '' });
  }
}

const STORES = {
  SQLite: async () => `sqlite:${join(scratchFolder(), 'omloop.db')}`,
  async PostgreSQL() {
    const server = await startPostgres();
    onTestFinished(() => server.close());
    return server.freshUrl();
  },
};

test.each(Object.keys(STORES))('files into %s count each line once, through kill -9', async (kind) => {
  const [store, folder, random] = [await STORES[kind](), scratchFolder(), new Random(SEED, kind)];
  const expected = {};
  for (const name of ['a', 'b', 'c']) {
    const keys = Array.from({ length: 4000 }, () => `k${random.between(1, 50)}`);
    for (const key of keys) expected[key] = (expected[key] ?? 0) + 1;
    writeFileSync(join(folder, name), keys.map((key) => `${key.padEnd(999)}\n`).join(''));
  }
  const file = program(
    `from({ ...files('${folder}', { settleSeconds: 0 }), finite: false }).groupBy((line) => line.trim()).aggregate(count())`,
    "sqlTable('counts', { key: 'text' }, { value: 'integer' })",
    { store },
  );

  await killRepeatedly(file, random, 25);
  expect(await node.run([file, '0', '0'])).toMatchObject({ code: 0, stderr: '' });

  const database = await openDatabase(store, { readonly: true });
  const rows = await database.read('SELECT * FROM omloop_pipeline_counts').finally(() => database.close());
  expect(Object.fromEntries(rows)).toEqual(expected);
});

test('windows from Kafka to Kafka come out once each, through kill -9', async () => {
  const { prefix, follow } = ownTopics();
  const [brokers, random] = [[inject('kafka')], new Random(SEED)];
  await Promise.all(['in', 'out'].map((topic) => createTopic(brokers, `${prefix}.${topic}`, 3)));
  const producer = new kafkajs.Kafka({ brokers, logLevel: 0 }).producer({
    createPartitioner:
      () =>
      ({ message }) =>
        Number(message.value) % 3,
  });
  await producer.connect();
  onTestFinished(() => producer.disconnect());
  const send = (messages) => producer.send({ topic: `${prefix}.in`, messages });
  const expected = {};
  const sendRound = (round) =>
    send(
      Array.from({ length: 300 }, (_, index) => {
        const [key, time] = [`k${random.between(1, 5)}`, 300 * round + index];
        const window = `${key} ${time - (time % 70)}`;
        expected[window] = (expected[window] ?? 0) + 1;
        return { key, value: `${time}` };
      }),
    );
  const file = program(
    `from(kafkaTopics('${prefix}.in')).groupBy((record) => record.keyText)
      .window(tumbling(70, { time: (record) => Number(record.valueText) })).aggregate(count())`,
    `kafkaTopic('${prefix}.out')`,
    { kafka: { brokers } },
  );

  await killRepeatedly(file, random, 80, sendRound);
  await send([{ key: 'end', value: '99999' }]);
  node.start([file, '0', '0']);

  const totals = await (await follow('out'))(Object.keys(expected).length);
  expect(totals.map(({ key, start, value }) => [`${key} ${start}`, value]).sort()).toEqual(
    Object.entries(expected).sort(),
  );
});

test('output that Kafka committed just before a crash is not written again', async () => {
  const { prefix, follow } = ownTopics();
  const options = { kafka: { brokers: [inject('kafka')] }, checkpoint: join(scratchFolder(), 'job') };
  const sink = kafkaTopic(`${prefix}.out`);
  const dyingAtCheckpoint = (file) => ({
    ...file,
    set: (slot, bytes) => (slot === 'checkpoint' ? expect.fail('crash') : file.set(slot, bytes)),
  });
  const dying = {
    ...sink,
    open: (writing) => sink.open({ ...writing, file: dyingAtCheckpoint(writing.file) }),
  };
  const input = [[{ key: 'a', value: 1 }], [{ key: 'a', value: 2 }]];

  await expect(
    from(given(input.slice(0, 1)))
      .to(dying)
      .run(options),
  ).rejects.toThrow('crash');
  await from(given(input)).to(sink).run(options);

  expect(await (await follow('out'))(2)).toEqual(input.flat());
});
