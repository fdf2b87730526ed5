import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { readyAs } from './nodes.ts';
import type { Cut, CuttingProxy, Moment } from './proxy.ts';
import type { Service } from './service.ts';
import { query } from './stored.ts';
import type { Trial } from './trial.ts';
import { until } from './until.ts';
import type { Figures } from './verdict.ts';

/** The proxies between one node and the servers. */
export interface Links {
  readonly store: CuttingProxy;
  readonly brokers: CuttingProxy[];
}

/** Disables the leader, and gives the function that brings it back. */
export type Mishap = (leader: Service, links: Links, trial: Trial) => Promise<() => unknown>;

const HOLDS_THE_HEAD = `SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid)
  WHERE relation = 'omloop_head'::regclass AND mode = 'RowExclusiveLock' AND datname = current_database()
  AND state = 'idle in transaction'`;

export const kill: Mishap = async (leader) => {
  await leader.kill();
  leader.start();
  return () => {};
};

const freeze =
  (moment?: Moment): Mishap =>
  async (leader, links, { store }) => {
    const stop = (): void => leader.signal('SIGSTOP');
    await (moment ? links.store.at(moment, stop) : stop());
    if (moment === 'writing')
      await until('its transaction to show', async () => (await query(store, HOLDS_THE_HEAD)).length > 0);
    return () => leader.signal('SIGCONT');
  };

export const FREEZES = { anywhere: freeze(), writing: freeze('writing'), committing: freeze('committing') };

const cutStore =
  (how: Cut): Mishap =>
  (_, { store }) =>
    store.cut(how).then(() => store.mend);

export const CUTS: Record<string, Mishap> = {
  'store, reply dropped': cutStore('reply dropped'),
  'store, silent': cutStore('silent'),
  async Kafka(_, { brokers }) {
    for (const proxy of brokers) proxy.silence();
    return () => brokers.map((proxy) => proxy.reset());
  },
};

/** After each mishap another node must lead, take a command and publish. Only then is the old leader brought back. */
export async function failOver(trial: Trial, links: Links[], mishaps: Mishap[]): Promise<Figures> {
  const { nodes, load, random, store } = trial;
  const head = async () => (await query(store, 'SELECT epoch, conflicts_written FROM omloop_head'))[0];
  const seconds: number[] = [];
  for (const mishap of mishaps) {
    await readyAs('follower', nodes);
    await sleep(random.between(20, 400));
    const leader = await readyAs('leader', nodes);
    const before = await head();
    const restore = await mishap(leader, links[nodes.indexOf(leader)], trial);
    const struck = performance.now();

    const candidates = mishap === kill ? nodes : nodes.filter((node) => node !== leader);
    const successor = await readyAs('leader', candidates);
    seconds.push((performance.now() - struck) / 1000);
    const after = await head();
    assert.ok(Number(after.epoch) > Number(before.epoch), 'the successor has an epoch of its own');
    assert.equal((await load.command(load.swap(), successor)).status, 202, 'the successor takes commands');
    await until('the successor to publish', async () => {
      const [cursor] = await trial.topics.committed('.outbox', [trial.topics.conflicts]);
      return cursor > Number(after.conflicts_written);
    });

    await restore();
    if (mishap !== kill) await leader.ready('follower');
  }
  seconds.sort((a, b) => a - b);
  return {
    failovers: mishaps.length,
    'median failover': `${seconds[seconds.length >> 1].toFixed(1)} s`,
    'slowest failover': `${seconds.at(-1).toFixed(1)} s`,
  };
}
