import { once } from 'node:events';
import type { Logger } from 'pino';
import type { Health } from '../domain/api.ts';
import { Engine } from '../domain/engine.ts';
import { Refusal } from '../domain/refusal.ts';
import { openStore } from '../mapstore/open.ts';
import type { Store } from '../mapstore/store.ts';
import { openGate } from './access/gate.ts';
import { signInRoutes } from './access/routes.ts';
import { type Config, engineSettings, storeUrl } from './config.ts';
import { PlanDays } from './feeds/plan-days.ts';
import type { PlanFile } from './feeds/plan-file.ts';
import type { SheetsFile } from './feeds/sheets.ts';
import { withdrawFeeds } from './feeds/sources.ts';
import { healthOf, type Surroundings } from './health.ts';
import { keepHouse, logLoop } from './housekeeping.ts';
import { apiRoutes } from './http/api.ts';
import { createApp } from './http/app.ts';
import { detailRoutes } from './http/details.ts';
import { explanationRoutes } from './http/explanations.ts';
import { fixRoutes } from './http/fixes.ts';
import { guardOf } from './http/guard.ts';
import { listen } from './http/server.ts';
import { ChangeStream, RESUMABLE_CHANGES } from './http/stream.ts';
import { kafkaSettings } from './kafka-settings.ts';
import { Loop } from './loop/loop.ts';
import { Metrics } from './metrics.ts';
import { loadRules } from './rule-modules.ts';

export interface Service {
  readonly url: string;
  readonly loop: Loop;
  readonly around: Surroundings;
  /** Stops taking input, stores and publishes what it has, and lets go of everything. */
  stop(): Promise<void>;
}

/** Resumes from the store, listens, and starts the feeds. */
export async function startService(config: Config, log: Logger): Promise<Service> {
  // Faulty Kafka settings must show before anything listens.
  if (config.kafka.length > 0) kafkaSettings(config);
  const plan = await openPlan(config);
  const store = await openStore(storeUrl(config));
  try {
    return await serve(config, plan, store, log);
  } catch (error) {
    await store.close();
    throw error;
  }
}

type Plan = PlanFile & Partial<SheetsFile>;

async function openPlan(config: Config): Promise<Plan | undefined> {
  const { plan, sheets, routeTypes, date } = config;
  if (plan === undefined && sheets.length === 0 && date !== undefined)
    throw new Refusal('--date picks a day of a plan, so it needs --plan');
  const feed =
    plan === undefined
      ? undefined
      : await (await import('./feeds/plan-file.ts')).openPlanFile(plan, { routeTypes });
  return sheets.length === 0 ? feed : (await import('./feeds/sheets.ts')).openSheetsFile(config, feed);
}

async function serve(config: Config, plan: Plan | undefined, store: Store, log: Logger): Promise<Service> {
  const around: Surroundings = { feeds: [], simulated: false, stopping: false };
  const gate = await openGate(config, log);
  const engine = new Engine(engineSettings(config, config.plan && plan?.timeZone), await loadRules(config));
  const loop = new Loop(engine, store, await store.takeOver(), {
    wall: () => Date.now() / 1000,
    lagging: () => config.kafka.length > 0 && (around.kafka?.lagging() ?? true),
  });
  await loop.resume();
  logLoop(loop, log);

  const resumable = Math.max(0, loop.head.written.conflicts - RESUMABLE_CHANGES);
  const recent = await store.outbox('conflicts', resumable, RESUMABLE_CHANGES);
  const offsets = await store.offsets();
  const [kafka, realtime] = await Promise.all([
    config.kafka.length > 0 ? import('./feeds/kafka.ts') : undefined,
    config.realtime.length > 0 ? import('./feeds/realtime.ts') : undefined,
  ]);

  const metrics = new Metrics(loop, around);
  const health = (): Health => healthOf(loop, around);
  const guard = guardOf(config);
  const signIn = signInRoutes(gate, config, log);
  const api = [apiRoutes(loop, store, health), explanationRoutes(loop), detailRoutes(loop), fixRoutes(loop)];
  const app = createApp({ guard, gate, signIn, api, health, registry: metrics.registry, log });
  const { server, url } = await listen(app, config);
  const stream = new ChangeStream(loop, store, recent, health, {
    maxSockets: config.maxSockets,
    admit(request) {
      guard(request);
      return gate.admit(request);
    },
  });
  server.on('upgrade', (request, socket, head) => stream.upgrade(request, socket, head));

  await plan?.attach?.(loop, log);
  const days = plan && new PlanDays(plan, plan.startDate ?? config.date, loop, log);
  await withdrawFeeds(loop, config.realtime.length);
  if (days) around.feeds.push(days);
  if (realtime)
    around.feeds.push(
      ...config.realtime.map((_, index) => new realtime.RealtimeFeed(index, config, loop, days, log)),
    );
  if (kafka) {
    around.kafka = new kafka.KafkaFeed({
      config,
      loop,
      store,
      offsets,
      log,
      onPublished: (seq) => metrics.published(seq),
    });
    around.feeds.push(around.kafka);
  }
  const stopKeeping = keepHouse(loop, store, config, log);

  return {
    url,
    loop,
    around,
    async stop() {
      around.stopping = true;
      stopKeeping();
      await Promise.all(around.feeds.map((feed) => feed.stop()));
      await loop.stop();
      await around.kafka?.sink.stop();
      await loop.storeCursors();
      stream.close();
      server.close();
      setTimeout(() => server.closeAllConnections(), 500).unref();
      await once(server, 'close');
      await store.close();
    },
  };
}
