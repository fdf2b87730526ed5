import { Cluster } from './cluster.ts';
import { type Connectivity, Session } from './session.ts';
import type { KafkaSettings, Log } from './settings.ts';
import { topicNames } from './topics.ts';
import { type Transactions, takeOver } from './transactions.ts';

export type Channel = 'conflicts' | 'dead-letters';

export interface OutboxRecord {
  seq: number;
  key: string | null;
  value: Uint8Array | string;
}

export interface SinkOptions {
  /** Names this history of seq numbers. A cursor left by another stream counts as 0. */
  stream: string;
  log: Log;
  outbox: { read(channel: Channel, afterSeq: number, limit: number): Promise<OutboxRecord[]> };
  /** What is known to be published, for when Kafka has expired its cursor. */
  published: Record<Channel, number>;
  onPublished(channel: Channel, seq: number): void;
  /** What the outbox had been given when this leader began. Kafka has more only if the store has lost some. */
  written?: Record<Channel, number>;
  /** Told of that. Nothing more of the stream is published, since its numbers would mean two things. */
  onLoss?(): void;
  /** Asked before each fencing, so that a deposed leader does not fence its successor. */
  holdsLease?(): boolean | Promise<boolean>;
}

const CHANNELS: Channel[] = ['conflicts', 'dead-letters'];
/** Dead letters can be close to a megabyte each. */
const READ_LIMITS: Record<Channel, number> = { conflicts: 2000, 'dead-letters': 50 };
const CHECK_IDLE_EVERY_MS = 2000;
/** While commits follow each other this closely, the next transaction is opened before it is needed. */
const BUSY_WITHIN_MS = 250;
const STOP_GRACE_MS = 3000;

/** Publishes the outbox exactly once and in order: Kafka commits each record together with its cursor. */
export class KafkaSink {
  readonly #settings: KafkaSettings;
  readonly #options: SinkOptions;
  readonly #session: Session;
  readonly #topics: Record<Channel, string>;
  readonly #published: Record<Channel, number>;
  /** The highest that can be on Kafka from this copy of the store. */
  readonly #highest: Record<Channel, number>;
  #started = false;
  #mayHaveMore = true;
  #committedAt = -Infinity;
  #endIdling: (() => void) | undefined;
  #onDrained: (() => void) | undefined;
  #stopped: Promise<void> | undefined;

  constructor(settings: KafkaSettings, options: SinkOptions) {
    const { conflicts, deadLetters } = topicNames(settings.topicPrefix);
    this.#settings = settings;
    this.#options = options;
    this.#session = new Session('Kafka sink', options.log);
    this.#topics = { conflicts, 'dead-letters': deadLetters };
    this.#published = { ...options.published };
    this.#highest = { conflicts: Infinity, 'dead-letters': Infinity, ...options.written };
  }

  start(): void {
    this.#started = true;
    void this.#session.run(
      () => new Cluster(this.#settings, Object.values(this.#topics), this.#options.log),
      (cluster) => this.#publish(cluster),
    );
  }

  /** Says that the outbox has more. */
  wake(): void {
    this.#mayHaveMore = true;
    this.#endIdling?.();
  }

  /** Publishes what it can within three seconds. The rest waits in the outbox for the next start. */
  stop(): Promise<void> {
    this.#stopped ??= this.#drainAndStop();
    return this.#stopped;
  }

  status(): Connectivity {
    return this.#session.state;
  }

  async #drainAndStop(): Promise<void> {
    const drained = new Promise<void>((resolve) => {
      this.#onDrained = resolve;
    });
    this.wake();
    const hopeful = this.#started && this.status().error === undefined;
    await this.#session.stop(drained, hopeful ? STOP_GRACE_MS : 0);
    this.wake();
  }

  async #publish(cluster: Cluster): Promise<void> {
    await cluster.open(1);
    await this.#requireLease();
    const transactions = await takeOver(cluster, `${this.#settings.topicPrefix}.outbox`);
    // A process that froze in between has now fenced its successor, which fences it back.
    await this.#requireLease();
    await this.#resume(transactions);
    this.#session.up();
    while (!cluster.signal.aborted) {
      this.#mayHaveMore = false;
      const sent = await this.#publishSome(transactions);
      if (sent || this.#mayHaveMore) continue;
      if (this.#onDrained) await transactions.commit([]).then(this.#onDrained);
      if (!this.#mayHaveMore) await this.#idle();
      if (!this.#mayHaveMore) await Promise.all([transactions.commit([]), cluster.refresh()]);
    }
  }

  async #resume(transactions: Transactions): Promise<void> {
    const reached = new Map<Channel, number>();
    for (const channel of CHANNELS) {
      const cursor = await transactions.cursor({ topic: this.#topics[channel], partition: 0 });
      if (cursor?.stream === this.#options.stream) reached.set(channel, cursor.seq);
    }
    if (reached.entries().some(([channel, seq]) => seq > this.#highest[channel])) {
      // Its successor may have published them.
      await this.#requireLease();
      this.#options.onLoss?.();
      throw new Error('Kafka has changes that the store has lost');
    }
    for (const [channel, seq] of reached) this.#advance(channel, seq);
  }

  async #requireLease(): Promise<void> {
    if ((await this.#options.holdsLease?.()) === false) throw new Error('this node does not hold the lease');
  }

  /** One transaction. Returns whether there was anything to publish. */
  async #publishSome(transactions: Transactions): Promise<boolean> {
    const { outbox, stream } = this.#options;
    const parcels = [];
    for (const channel of CHANNELS) {
      const records = await outbox.read(channel, this.#published[channel], READ_LIMITS[channel]);
      const seq = records.at(-1)?.seq;
      if (seq === undefined) continue;
      this.#highest[channel] = Math.max(seq, this.#highest[channel]);
      const topic = this.#topics[channel];
      const messages = records.map(({ key, value }) => ({ key, value, contentType: 'application/json' }));
      parcels.push({ channel, topic, partition: 0, stream, seq, messages });
    }
    if (parcels.length === 0) return false;
    await transactions.commit(parcels);
    for (const { channel, seq } of parcels) this.#advance(channel, seq);
    const busy = performance.now() - this.#committedAt < BUSY_WITHIN_MS;
    this.#committedAt = performance.now();
    if (busy) await transactions.begin([{ topic: this.#topics.conflicts, partition: 0 }]);
    return true;
  }

  #advance(channel: Channel, seq: number): void {
    if (seq <= this.#published[channel]) return;
    this.#published[channel] = seq;
    this.#options.onPublished(channel, seq);
  }

  async #idle(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#endIdling = resolve;
      timer = setTimeout(resolve, CHECK_IDLE_EVERY_MS);
    });
    clearTimeout(timer);
  }
}
