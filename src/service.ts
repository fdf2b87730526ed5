import type { Logger } from 'pino';
import type { Health } from '../domain/api.ts';
import { Engine } from '../domain/engine.ts';
import { openStore } from '../mapstore/open.ts';
import type { Store } from '../mapstore/store.ts';
import { readCassandraUrl } from '../pipelines/archive/cassandra-url.ts';
import { isCassandra } from '../pipelines/archive/open.ts';
import { openGate } from './access/gate.ts';
import { signInRoutes } from './access/routes.ts';
import { type Config, engineSettings, storeUrl } from './config.ts';
import { openPlan, type Plan } from './feeds/plan.ts';
import { healthOf, type Surroundings } from './health.ts';
import { logLoop } from './housekeeping.ts';
import { apiRoutes } from './http/api.ts';
import { createApp } from './http/app.ts';
import { detailRoutes } from './http/details.ts';
import { explanationRoutes } from './http/explanations.ts';
import { figureRoutes } from './http/figures.ts';
import { fixRoutes } from './http/fixes.ts';
import { guardOf } from './http/guard.ts';
import { historyRoutes } from './http/history.ts';
import { close, listen } from './http/server.ts';
import { ChangeStream } from './http/stream.ts';
import { kafkaSettings } from './kafka-settings.ts';
import { alone, type Leadership } from './leadership.ts';
import { Loop } from './loop/loop.ts';
import { load } from './loop/reload.ts';
import { Metrics } from './metrics.ts';
import { baseOf } from './networks/paths.ts';
import { loadRules } from './rule-modules.ts';
import { prepareTerms } from './term.ts';

export interface Service {
  readonly url: string;
  readonly loop: Loop;
  readonly around: Surroundings;
  readonly failed: Leadership['failed'];
  /** Stops taking input, stores and publishes what it has, and lets go of everything. */
  stop(): Promise<void>;
}

/** Serves one network: resumes from the store, listens, and leads or follows. */
export async function startService(
  config: Config,
  log: Logger,
  address: Pick<Config, 'host' | 'port'> = config,
): Promise<Service> {
  // Faulty settings of other servers must show before anything listens.
  if (config.kafka.length > 0) kafkaSettings(config);
  if (isCassandra(config.archive)) readCassandraUrl(config.archive);
  const plan = await openPlan(config);
  const store = await openStore(storeUrl(config), config.network);
  try {
    return await serve(config, address, plan, store, log);
  } catch (error) {
    await store.close();
    throw error;
  }
}

async function serve(
  config: Config,
  address: Pick<Config, 'host' | 'port'>,
  plan: Plan | undefined,
  store: Store,
  log: Logger,
): Promise<Service> {
  const { network, networks } = config;
  const deployment = networks.length > 0 ? { network, networks } : undefined;
  const around: Surroundings = { feeds: [], deployment, simulated: false, stopping: false };
  const gate = await openGate(config, log, store.shared?.sessions);
  const engine = new Engine(engineSettings(config, config.plan && plan?.timeZone), await loadRules(config));
  const head = await (store.shared ? store.peek() : store.takeOver());
  const loop = new Loop(
    engine,
    store,
    head,
    {
      wall: () => Date.now() / 1000,
      lagging: () =>
        config.kafka.length > 0 && (around.kafka?.lagging() ?? around.member?.leader?.lagging ?? true),
      doubt: () => around.member?.doubt(),
    },
    { site: config.site, archives: config.archive !== 'off' },
  );
  logLoop(loop, log);

  const metrics = new Metrics(loop, around);
  const onPublished = (seq: number): void => metrics.published(seq);
  const term = await prepareTerms({ config, plan, loop, store, around, log, onPublished });
  if (store.shared) {
    const { Member } = await import('./cluster/member.ts');
    around.member = new Member({ config, loop, store, shared: store.shared, term, around, log });
  }
  const leadership = around.member ?? alone(loop, store, head, term);

  const health = (): Health => healthOf(loop, around);
  const guard = guardOf(config);
  const base = baseOf(network);
  const signIn = signInRoutes(gate, config, log);
  const ending = new AbortController();
  const past = { loop, store, config, log, signal: ending.signal };
  const api = [
    apiRoutes(loop, store, leadership, health),
    explanationRoutes(loop),
    detailRoutes(loop),
    fixRoutes(loop),
    historyRoutes(past),
    figureRoutes(past),
  ];
  const app = createApp({ base, guard, gate, signIn, api, health, registry: metrics.registry, log });
  const stream = new ChangeStream(loop, store, leadership, health, {
    base,
    maxSockets: config.maxSockets,
    admit(request) {
      guard(request);
      return gate.admit(request);
    },
  });

  let listening: Awaited<ReturnType<typeof listen>> | undefined;
  async function stop(): Promise<void> {
    around.stopping = true;
    ending.abort();
    await leadership.stop();
    stream.close();
    gate.sessions.close();
    if (listening) await close(listening.server);
    await store.close();
  }
  try {
    await load(loop, store);
    listening = await listen(app, { ...config, host: address.host, port: address.port });
    listening.server.on('upgrade', (request, socket, head) => stream.upgrade(request, socket, head));
    await leadership.start(listening.url);
    return { url: listening.url, loop, around, failed: leadership.failed, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
