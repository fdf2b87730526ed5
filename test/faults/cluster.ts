import type { Links } from './failovers.ts';
import { startProxy } from './proxy.ts';
import type { Run } from './scenarios.ts';
import { runTrial, type Trial } from './trial.ts';
import type { Figures } from './verdict.ts';

const NODES = 3;

/** A trial of three nodes, each with its own proxies to the store and the brokers. `deadline` is the store's. */
export async function runCluster(
  run: Run,
  { lease, deadline = 5 }: { lease: number; deadline?: number },
  disturb: (trial: Trial, links: Links[]) => Promise<Figures>,
): Promise<Figures> {
  const store = await run.postgres.freshUrl();
  const ports = run.brokers.map((broker) => broker.split(':').at(-1));
  const links: Links[] = await Promise.all(
    Array.from({ length: NODES }, async () => ({
      store: await startProxy(run.postgres.port),
      brokers: await Promise.all(ports.map((port) => startProxy(Number(port)))),
    })),
  );
  const routes = links.map(({ store: { port }, brokers }) => {
    const detours = new URLSearchParams(brokers.map((proxy, index) => [ports[index], String(proxy.port)]));
    return {
      via: Object.assign(new URL(store), { port, search: `deadline=${deadline}` }).href,
      preload: new URL(`detour.mjs?${detours}`, import.meta.url).href,
    };
  });
  try {
    return await runTrial({ ...run, store, routes, lease }, (trial) => disturb(trial, links));
  } finally {
    for (const proxy of links.flatMap(({ store, brokers }) => [store, ...brokers])) proxy.close();
  }
}
