import type { Logger } from 'pino';
import { MINUTE, type Seconds } from '../../domain/time.ts';
import {
  type FeedReading,
  feedName,
  pollFeed,
  readFeed,
  type Feed as Snapshot,
} from '../../pipelines/gtfs-realtime/index.ts';
import { Handover } from '../../pipelines/stages/handover.ts';
import { callback, from } from '../../pipelines/stages/index.ts';
import type { Config } from '../config.ts';
import type { Loop } from '../loop/loop.ts';
import type { Feed, FeedStatus } from './feed.ts';
import type { PlanDays } from './plan-days.ts';
import { sourceOf } from './sources.ts';

const STALE_AFTER = 5 * MINUTE;

interface Polled {
  readonly snapshot: Snapshot;
  readonly bytes: Uint8Array;
  readonly receivedAt: Seconds;
}

/** Polls one GTFS-Realtime feed, and applies each snapshot as a whole. */
export class RealtimeFeed implements Feed {
  readonly #source: string;
  readonly #name: string;
  readonly #loop: Loop;
  readonly #days: PlanDays | undefined;
  readonly #log: Logger;
  readonly #stopping = new AbortController();
  #newest: Seconds | undefined;
  #unmatched: number | undefined;
  #error: string | undefined;

  constructor(index: number, config: Config, loop: Loop, days: PlanDays | undefined, log: Logger) {
    const { url, headers } = config.realtime[index];
    this.#source = sourceOf(index);
    this.#name = feedName(url);
    this.#loop = loop;
    this.#days = days;
    this.#log = log.child({ feed: this.#name });
    const onError = ({ message }: Error): void => {
      this.#error = message;
      this.#log.warn({ reason: message }, 'cannot poll a feed');
    };
    const { signal } = this.#stopping;
    const polled = new Handover<Polled>(this.#name);
    void from(polled)
      .map((each) => this.#read(each), 'match trips')
      .to(callback(([reading]) => this.#apply(reading), 'commit loop'))
      .run({
        signal,
        log,
        // Nothing is set aside: the poller offers a snapshot again until it has been stored.
        onFault({ reason }) {
          throw new Error(reason);
        },
      });
    pollFeed(url, {
      headers: { ...Object.fromEntries(config.realtimeHeader), ...headers },
      intervalSeconds: config.realtimeInterval,
      timeoutSeconds: config.realtimeTimeout,
      signal,
      async onFeed(snapshot, bytes) {
        const receivedAt = Date.now() / 1000;
        const live = loop.engine.railway.settings.clock === 'wall';
        await days?.around(live ? receivedAt : (snapshot.timestamp ?? receivedAt));
        await polled.offer({ records: [{ snapshot, bytes, receivedAt }] });
      },
      onError,
    }).catch(onError);
  }

  status(): FeedStatus[] {
    const live = this.#loop.engine.railway.settings.clock === 'wall';
    const stale = live && Date.now() / 1000 - (this.#newest ?? Infinity) > STALE_AFTER;
    const error = this.#error ?? (stale ? 'its newest snapshot is over 5 minutes old' : undefined);
    return [{ name: this.#name, newest: this.#newest, unmatched: this.#unmatched, error }];
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
  }

  #read(polled: Polled): Polled & FeedReading {
    const { snapshot, receivedAt } = polled;
    const { timetable } = this.#loop.engine;
    const keys = this.#days?.keys ?? new Map();
    return {
      ...polled,
      ...readFeed(snapshot, { source: this.#source, timetable, keys, receivedAt, oneFeed: true }),
    };
  }

  async #apply(reading: Polled & FeedReading): Promise<void> {
    const { snapshot, bytes, receivedAt, events, matched, unmatched, faults } = reading;
    const original = { bytes, contentType: 'application/x-protobuf' };
    await this.#loop.submit({
      origin: { source: this.#source },
      events,
      original,
      receivedMilliseconds: performance.now(),
    });

    this.#newest = snapshot.timestamp ?? receivedAt;
    this.#unmatched = unmatched.length;
    this.#error = matched === 0 && unmatched.length > 0 ? 'none of its trips is in the plan' : undefined;
    if (faults.length > 0)
      this.#log.warn({ count: faults.length, first: faults[0] }, 'a feed has broken entities');
    this.#log.debug({ matched, unmatched: unmatched.length }, 'applied a snapshot');
  }
}
