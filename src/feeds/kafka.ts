import type { Logger } from 'pino';
import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import type { Head, InputOffset, Store } from '../../mapstore/store.ts';
import { CONTENT_TYPES, decodeEvents, encodingOf } from '../../pipelines/decode.ts';
import { type KafkaRecord, KafkaSink, KafkaSource, topicNames } from '../../pipelines/kafka/index.ts';
import { Handover } from '../../pipelines/stages/handover.ts';
import { callback, from } from '../../pipelines/stages/index.ts';
import type { Config } from '../config.ts';
import { kafkaSettings } from '../kafka-settings.ts';
import type { Input } from '../loop/input.ts';
import type { Commit, Loop } from '../loop/loop.ts';
import type { Feed, FeedStatus } from './feed.ts';
import { Stamps } from './stamps.ts';

/** Input lags once the service has been behind the brokers for this long. */
const LAGGING_AFTER: Seconds = 5;

const MAX_RECORD_BYTES = 16 * 2 ** 20;

interface Stamped {
  readonly record: KafkaRecord;
  readonly reached: InputOffset;
}

export interface KafkaParts {
  readonly config: Config;
  readonly loop: Loop;
  readonly store: Store;
  readonly offsets: InputOffset[];
  /** As the store had them before this term. */
  readonly written: Head['written'];
  readonly log: Logger;
  onPublished(seq: number): void;
}

/** Joins the commit loop to Kafka: records in, changes and dead letters out. */
export class KafkaFeed implements Feed {
  readonly source: KafkaSource;
  readonly sink: KafkaSink;
  readonly #contentTypes: ReadonlyMap<string, string>;
  readonly #newest = new Map<string, Seconds>();
  readonly #stamps: Stamps;
  readonly #stopping = new AbortController();
  readonly #leaveLoop: () => void;
  #queued = 0;
  /** The last moment up to which everything on the brokers is known to be stored. */
  #caughtUpTo: Seconds = 0;

  constructor({ config, loop, store, offsets, written, log, onPublished }: KafkaParts) {
    const settings = kafkaSettings(config);
    const { epoch } = loop.head;
    const { trainEvents, materialEvents } = topicNames(config.topicPrefix);
    this.#contentTypes = new Map([
      [trainEvents, `application/${config.trainEncoding}`],
      [materialEvents, `application/${config.materialEncoding}`],
      ...config.infoplusTopics.map((topic) => [topic, 'application/xml'] as const),
    ]);
    this.#stamps = new Stamps(offsets);
    const fetched = new Handover<KafkaRecord>('kafka');
    this.source = new KafkaSource(
      { ...settings, otherTopics: config.infoplusTopics },
      {
        offsets: offsets.filter(({ next }) => next >= 0),
        startAt: (partition) => this.#stamps.startAt(partition),
        log,
        onRecords: (records) => fetched.offer({ records }),
      },
    );
    this.sink = new KafkaSink(settings, {
      stream: loop.head.stream,
      published: loop.head.published,
      written,
      onLoss: () => loop.emit('fork'),
      outbox: { read: (channel, after, limit) => store.outbox(channel, after, limit) },
      log,
      holdsLease: async () => (await store.peek()).epoch === epoch,
      onPublished(channel, seq) {
        loop.notePublished(channel, seq);
        if (channel === 'conflicts') onPublished(seq);
      },
    });
    const follow = ({ draft, batch, inputs }: Commit): void => {
      for (const { offset } of inputs) if (offset) this.#queued--;
      if (batch.offsets.length > 0) this.source.mirrorOffsets([...batch.offsets]);
      if (draft.changes.length + draft.deadLetters.length > 0) this.sink.wake();
    };
    loop.on('commit', follow);
    this.#leaveLoop = () => loop.off('commit', follow);
    // It needs no checkpoint: the loop stores each record's offset together with its effects.
    void from(fetched)
      .map((record) => ({ record, reached: this.#stamps.offsetOf(record) }), 'stamp')
      .filter((stamped): stamped is Stamped => stamped.reached !== undefined, 'drop repeats')
      .to(callback((records) => this.#hand(loop, records), 'commit loop'))
      .run({ signal: this.#stopping.signal, log });
    this.source.start();
    this.sink.start();
  }

  /** The records that are on the brokers and not yet stored, where that is known. */
  lag(): number | undefined {
    const { lag } = this.source.status();
    return lag === undefined ? undefined : lag + this.#queued;
  }

  /** Must be asked a few times a second, since it samples the lag. */
  lagging(): boolean {
    const wall = Date.now() / 1000;
    const lag = this.lag();
    // Under a steady flow the lag is seldom 0, but it is then less than one batch.
    if (lag === 0 || (lag !== undefined && lag < 500 && wall - this.#caughtUpTo < LAGGING_AFTER)) {
      this.#caughtUpTo = wall;
    }
    return wall - this.#caughtUpTo >= LAGGING_AFTER;
  }

  unready(): string | undefined {
    const { connected, error } = this.source.status();
    if (!connected || error) return `cannot read from Kafka: ${error ?? 'connecting'}`;
    const sink = this.sink.status();
    if (!sink.connected) return `cannot publish to Kafka: ${sink.error ?? 'connecting'}`;
    return this.lagging() ? 'catching up with Kafka' : undefined;
  }

  status(): FeedStatus[] {
    const { error } = this.source.status();
    return [...this.#contentTypes.keys()].map((name) => ({ name, newest: this.#newest.get(name), error }));
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    return this.source.stop();
  }

  /** Once the loop has stopped. */
  stopPublishing(): Promise<void> {
    this.#leaveLoop();
    return this.sink.stop();
  }

  #hand(loop: Loop, records: readonly Stamped[]): Promise<void> {
    const received = performance.now();
    this.#queued += records.length;
    for (const { record } of records) {
      this.#newest.set(record.topic, Math.max(this.#newest.get(record.topic) ?? 0, record.timestamp / 1000));
    }
    // A record is decoded only when the loop has room for it.
    return loop.feed(records.values().map((stamped) => this.#read(stamped, received)));
  }

  #read({ record, reached }: Stamped, receivedMilliseconds: number): Input {
    const { topic, partition, offset, value } = record;
    const contentType = (record.contentType ?? this.#contentTypes.get(topic) ?? '').slice(0, 200);
    const original = { bytes: value ?? new Uint8Array(), contentType };
    let events: Input['events'] = [];
    let refusal: string | undefined;
    try {
      if (record.fault) throw new Refusal(record.fault);
      if (original.bytes.length > MAX_RECORD_BYTES)
        throw new Refusal(`a record may be ${MAX_RECORD_BYTES / 2 ** 20} MiB at most`);
      const encoding = encodingOf(contentType);
      if (!encoding) throw new Refusal(`the content-type header must be ${CONTENT_TYPES}`);
      events = decodeEvents(original.bytes, encoding);
    } catch (error) {
      refusal = (error as Error).message;
    }
    return {
      origin: { topic, partition, offset },
      events,
      refusal,
      original,
      offset: reached,
      receivedMilliseconds,
    };
  }
}
