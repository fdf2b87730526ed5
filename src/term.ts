import type { Logger } from 'pino';
import type { Head, Store } from '../mapstore/store.ts';
import type { Config } from './config.ts';
import type { Plan } from './feeds/plan.ts';
import { PlanDays } from './feeds/plan-days.ts';
import { withdrawFeeds } from './feeds/sources.ts';
import type { Surroundings } from './health.ts';
import { keepHouse } from './housekeeping.ts';
import type { Loop } from './loop/loop.ts';
import { Archiver } from './outlets/archiver.ts';

export interface TermParts {
  readonly config: Config;
  readonly plan: Plan | undefined;
  readonly loop: Loop;
  readonly store: Store;
  readonly around: Surroundings;
  readonly log: Logger;
  onPublished(seq: number): void;
}

/** All that only a leader does, for as long as it leads. */
export interface Term {
  /** Even if it throws, `end` must follow. */
  begin(head: Head): Promise<void>;
  /** Stops taking input, and stores and publishes what it has if it still can. */
  end(): Promise<void>;
}

/** Loads the code that the settings call for, so that a follower can take over at once. */
export async function prepareTerms({
  config,
  plan,
  loop,
  store,
  around,
  log,
  onPublished,
}: TermParts): Promise<Term> {
  const [kafka, realtime, mirror] = await Promise.all([
    config.kafka.length > 0 ? import('./feeds/kafka.ts') : undefined,
    config.realtime.length > 0 ? import('./feeds/realtime.ts') : undefined,
    config.hazelcast.length > 0 ? import('./outlets/hazelcast.ts') : undefined,
  ]);
  let stopKeeping: (() => void) | undefined;

  return {
    async begin(head) {
      await loop.lead(head);
      const offsets = await store.offsets();
      await plan?.attach?.(loop, log);
      const days = plan && new PlanDays(plan, plan.startDate ?? config.date, loop, log);
      if (days) around.feeds.push(days);
      await withdrawFeeds(loop, config.realtime.length);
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
          written: head.written,
          log,
          onPublished,
        });
        around.feeds.push(around.kafka);
      }
      around.outlets = mirror ? [new mirror.HazelcastMirror(loop, config, log)] : [];
      if (config.archive !== 'off') around.outlets.push(new Archiver(loop, store.history, config, log));
      stopKeeping = keepHouse(loop, store, config, log);
    },

    async end() {
      stopKeeping?.();
      await Promise.all(around.feeds.map((feed) => feed.stop()));
      await loop.stop();
      await Promise.all([
        around.kafka?.stopPublishing(),
        ...(around.outlets ?? []).map((outlet) => outlet.stop()),
      ]);
      around.feeds.length = 0;
      around.kafka = around.outlets = undefined;
      await loop
        .storeCursors()
        .catch((error: Error) => log.debug({ reason: error.message }, 'cannot store the cursors'));
      loop.standDown();
    },
  };
}
