import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestPostgres } from '../servers/postgres.ts';
import type { Subscriber } from '../servers/subscriber.ts';
import type { Disk } from './disk.ts';
import type { Cut, CuttingProxy } from './proxy.ts';
import { openSqlite, query } from './stored.ts';
import type { Trial } from './trial.ts';
import { until } from './until.ts';
import type { Figures } from './verdict.ts';

/** Takes the store away, and gives the function that brings it back. */
export type Outage = (trial: Trial) => Promise<() => unknown>;

/** Past the limit the kernel refuses a write, as it does on a full disk. */
const limitFiles = (pid: number, bytes: number | 'unlimited'): unknown =>
  execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);

export const SQLITE_OUTAGES: Record<string, Outage> = {
  async locked({ store }) {
    const holder = openSqlite(store).exec('BEGIN IMMEDIATE');
    return () => holder.close();
  },
  async full({ service: { pid } }) {
    limitFiles(pid, 4096);
    return () => limitFiles(pid, 'unlimited');
  },
};

export const fullDisk =
  (disk: Disk): Outage =>
  async ({ store }) => {
    const lastBatch = async () => (await query(store, 'SELECT batch FROM omloop_head'))[0].batch;
    disk.fill();
    // A database can fit a few more batches into the pages that it has.
    await until('the store to run out of room', async () => {
      const before = await lastBatch();
      await sleep(3000);
      return before === (await lastBatch());
    });
    return disk.free;
  };

export function postgresOutages(postgres: TestPostgres, proxy: CuttingProxy): Record<string, Outage> {
  const cut = (how: Cut) => () => proxy.cut(how).then(() => proxy.mend);
  return {
    stopped: () => postgres.stop().then(() => postgres.start),
    killed: () => postgres.kill().then(() => postgres.start),
    'reply dropped': cut('reply dropped'),
    'request dropped': cut('request dropped'),
    silent: cut('silent'),
  };
}

/** Goes through each outage so many times, under load. */
export async function sufferOutages(trial: Trial, outages: Outage[], rounds: number): Promise<Figures> {
  const subscriber = await trial.topics.subscribe(trial.topics.conflicts);
  let slowest = 0;
  try {
    for (let round = 0; round < rounds; round++) {
      for (const outage of outages) {
        await sleep(trial.random.between(100, 500));
        const end = await outage(trial);
        await watchOutage(trial, subscriber).finally(end);
        const ended = performance.now();
        await trial.service.ready();
        slowest = Math.max(slowest, performance.now() - ended);
        assert.equal((await trial.load.command(trial.load.swap())).status, 202);
      }
    }
  } finally {
    await subscriber.close();
  }
  return { outages: rounds * outages.length, 'slowest recovery': `${(slowest / 1000).toFixed(1)} s` };
}

/** SIGTERM comes before the service can find out that a command was stored. */
export async function stopInDoubt({ service }: Trial, proxy: CuttingProxy): Promise<Figures> {
  await proxy.cut('reply dropped');
  await service.stop();
  proxy.mend();
  service.start();
  await service.ready();
  return { outages: 1 };
}

async function watchOutage({ service, load, views }: Trial, subscriber: Subscriber): Promise<void> {
  const blamesStore = async (): Promise<boolean> => {
    const { status, body } = await service.get('/health/ready');
    return status === 503 && body.reasons.some((reason) => reason.includes('store is not available'));
  };
  const read = async () => {
    const answers = await Promise.all(
      ['/api/conflicts', '/api/maps/duties'].map((path) => service.get(path)),
    );
    for (const { status, body } of answers)
      assert.deepEqual([status, body.stale], [200, true], 'reads go on');
    const [{ seq, conflicts, input }, { entries }] = answers.map(({ body }) => body);
    return { seq, conflicts, input, entries };
  };

  await until('readiness to fail', blamesStore);
  const before = await read();
  assert.equal((await load.command(load.swap())).status, 503, 'commands are turned away');
  // Long enough for several more attempts at the batch.
  await sleep(1000);

  assert.deepEqual(await read(), before, 'each attempt is rolled back');
  assert.ok(subscriber.records.length <= before.seq, 'nothing after the last commit is published');
  assert.ok(await blamesStore(), 'readiness goes on failing');
  assert.equal((await service.get('/health/live')).status, 200);
  views.push(before);
}
