import { isDeepStrictEqual } from 'node:util';
import { pause } from '../pause.ts';
import { Cluster } from './cluster.ts';
import { type Fetched, fetchFrom, logBounds } from './fetch.ts';
import { OffsetMirror } from './offset-mirror.ts';
import { type Position, Positions } from './positions.ts';
import type { Address } from './protocol.ts';
import type { KafkaRecord } from './record.ts';
import { endOfBatches, readBatch, recordBatches } from './record-batches.ts';
import { type Connectivity, Session } from './session.ts';
import type { KafkaSettings, Log } from './settings.ts';
import { inputTopics, type Offset, partitionName, type TopicPartition } from './topics.ts';

export type { KafkaRecord, Offset };

export interface SourceOptions {
  /** To read in place of the service's topics. Its consumer group is then left alone. */
  topics?: readonly string[];
  /** A partition with none starts at its beginning. */
  offsets: Offset[];
  /** For a partition with no offset: the timestamp to start at, if not at the beginning. */
  startAt?(partition: TopicPartition): number | undefined;
  log: Log;
  /** Gets records of one partition. It is not called again until it has resolved, however long that takes. */
  onRecords(records: KafkaRecord[]): Promise<void>;
}

export interface SourceStatus extends Connectivity {
  /** Offsets that `onRecords` has yet to take. Markers and aborted records count only until they have been fetched. */
  lag: number | undefined;
  /** Offsets that retention removed before they were read. */
  lost: number;
  /** How often a partition ended before our offset, and was read again from its start. */
  rewinds: number;
}

/** Records, and how far they bring their partition. */
interface Delivery {
  records: KafkaRecord[];
  next: number;
}

const SURVEY_EVERY_MS = 1000;
const STOP_GRACE_MS = 300;
/** Bounds what a well-compressed fetch unpacks at a time. */
const DELIVERY_BYTES = 1 << 20;
/** Few enough to be done with before the collector has to move them. */
const DELIVERY_RECORDS = 2000;

/** Reads the committed records of the input topics, each once and in its partition's order. */
export class KafkaSource {
  readonly #settings: KafkaSettings;
  readonly #options: SourceOptions;
  readonly #session: Session;
  readonly #positions: Positions;
  readonly #mirror: OffsetMirror;
  #cluster: Cluster | undefined;
  /** Settles when every delivery so far has been taken. It outlives connections. */
  #taken: Promise<unknown> = Promise.resolve();

  constructor(settings: KafkaSettings, options: SourceOptions) {
    this.#settings = settings;
    this.#options = options;
    this.#session = new Session('Kafka source', options.log);
    this.#positions = new Positions(options.offsets, options.log);
    this.#mirror = new OffsetMirror(settings.topicPrefix, this.#positions, options.log);
    if (!options.topics) this.#mirror.note(options.offsets);
  }

  start(): void {
    const { topicPrefix, otherTopics = [] } = this.#settings;
    const topics = [...new Set(this.#options.topics ?? [...inputTopics(topicPrefix), ...otherTopics])];
    void this.#session.run(
      () => new Cluster(this.#settings, topics, this.#options.log),
      (cluster) => this.#consume(cluster),
    );
  }

  stop(): Promise<void> {
    return this.#session.stop(this.#cluster && this.#mirror.copy(this.#cluster), STOP_GRACE_MS);
  }

  status(): SourceStatus {
    const { lost, rewinds } = this.#positions;
    const status = { ...this.#session.state, lag: undefined, lost, rewinds };
    if (!status.connected || !this.#cluster) return status;
    const { partitions } = this.#cluster;
    const leaderless = partitions.filter(({ leader }) => !leader).map(partitionName);
    if (leaderless.length > 0) return { ...status, error: `no leader for ${leaderless.join(', ')}` };
    return { ...status, lag: this.#positions.lag(partitions) };
  }

  /** The partitions that have more than has been taken, or may have. Undefined until they are known. */
  backlog(): string[] | undefined {
    return this.#cluster?.partitions
      .filter((partition) => this.#positions.lag([partition]) !== 0)
      .map(partitionName);
  }

  /** Copies offsets that are safely stored to the consumer group named after the topic prefix. */
  mirrorOffsets(offsets: Offset[]): void {
    this.#mirror.note(offsets);
  }

  /** Returns when a partition has been added or has changed leader. */
  async #consume(cluster: Cluster): Promise<void> {
    await cluster.open();
    this.#cluster = cluster;
    this.#positions.forgetEnds();
    const { partitions, signal } = cluster;
    const byLeader = new Map<Address, Position[]>();
    for (const { leader, ...partition } of partitions) {
      if (leader) byLeader.getOrInsert(leader, []).push(this.#positions.of(partition));
    }
    const measure = (): Promise<unknown> =>
      Promise.all([...byLeader].map(([leader, positions]) => this.#measure(cluster, leader, positions)));

    const survey = async (): Promise<void> => {
      while (isDeepStrictEqual(cluster.partitions, partitions)) {
        await pause(SURVEY_EVERY_MS, signal);
        await Promise.all([cluster.refresh(), measure()]);
      }
    };
    const mirror = async (): Promise<void> => {
      for (; !signal.aborted; await pause(SURVEY_EVERY_MS, signal)) await this.#mirror.copy(cluster);
    };

    await measure();
    this.#session.up();
    const readers = [...byLeader].map(([leader, positions]) => this.#read(cluster, leader, positions));
    await Promise.race([...readers, survey(), mirror()]);
  }

  /** Finds where new partitions start, and keeps the lag true while a delivery waits to be taken. */
  async #measure(cluster: Cluster, leader: Address, positions: Position[]): Promise<void> {
    const broker = await cluster.broker(leader);
    for (const position of positions) {
      const timestamp = position.placed ? undefined : this.#options.startAt?.(position);
      if (timestamp === undefined) continue;
      // The end is asked first, so that a record that comes in between is not passed over.
      const [end] = await logBounds(broker, [position], 'stableEnd');
      const [first] = await logBounds(broker, [position], timestamp);
      this.#positions.place(first.next < 0 ? end : first);
    }
    const unplaced = positions.filter(({ placed }) => !placed);
    if (unplaced.length > 0) {
      for (const start of await logBounds(broker, unplaced, 'start')) this.#positions.place(start);
    }
    for (const end of await logBounds(broker, positions, 'stableEnd')) {
      const position = this.#positions.of(end);
      // A log that ends before our position is about to be read again: that is no lag of 0.
      if (end.next >= position.next) position.end = end.next;
    }
  }

  async #read(cluster: Cluster, leader: Address, positions: Position[]): Promise<void> {
    for (let ahead: Promise<Fetched[]> | undefined; ;) {
      await this.#taken;
      const broker = await cluster.broker(leader);
      // Each partition comes first in turn, so that a busy one starves no other.
      positions.push(...positions.splice(0, 1));
      const reply = await (ahead ?? fetchFrom(broker, positions));
      // The broker prepares the next part of a backlog while this one is taken.
      const rest = backlogAfter(reply, positions);
      ahead = rest && fetchFrom(broker, rest);
      ahead?.catch(() => {});
      for (const fetched of reply.filter(({ outOfRange }) => !outOfRange)) {
        const position = this.#positions.of(fetched);
        // A reply that was fetched ahead may be older than the last measure.
        position.end = Math.max(position.end ?? 0, fetched.stableEnd);
      }
      for (const fetched of reply) {
        const position = this.#positions.of(fetched);
        if (fetched.outOfRange) {
          const [start] = await logBounds(broker, [position], 'start');
          const [end] = await logBounds(broker, [position], 'end');
          this.#positions.relocate(position, start.next, end.next);
          continue;
        }
        if (fetched.batches.length === 0) continue;
        for await (const delivery of unpack(fetched, position)) {
          await this.#deliver(delivery, position, cluster.signal);
        }
      }
    }
  }

  /** One at a time. What a closed connection fetched is dropped, for its successor fetches it again. */
  #deliver({ records, next }: Delivery, position: Position, signal: AbortSignal): Promise<void> {
    const taken = this.#taken.then(async () => {
      signal.throwIfAborted();
      const last = records.at(-1);
      if (last) {
        await this.#options.onRecords(records);
        position.afterRecord = last.offset + 1;
      }
      position.next = next;
    });
    this.#taken = taken.catch(() => {});
    return taken;
  }
}

/** Where the positions will be once a reply has been taken, if the leader is known to have more by then. */
function backlogAfter(reply: Fetched[], positions: Position[]): Offset[] | undefined {
  if (reply.some(({ outOfRange }) => outOfRange)) return undefined;
  const byName = new Map(reply.map((fetched) => [partitionName(fetched), fetched]));
  let more = false;
  const offsets = positions.map(({ topic, partition, next }) => {
    const fetched = byName.get(partitionName({ topic, partition }));
    if (!fetched) return { topic, partition, next };
    const after = endOfBatches(fetched.batches, next);
    more ||= after < fetched.stableEnd;
    return { topic, partition, next: after };
  });
  return more ? offsets : undefined;
}

async function* unpack(fetched: Fetched, from: Offset): AsyncGenerator<Delivery> {
  let records: KafkaRecord[] = [];
  let { next } = from;
  let bytes = 0;
  try {
    for (const batch of recordBatches(fetched.batches, fetched.aborted)) {
      if (batch.visible) bytes += await readBatch(batch, from, records);
      next = Math.max(next, batch.next);
      if (bytes < DELIVERY_BYTES && records.length < DELIVERY_RECORDS) continue;
      yield { records, next };
      records = [];
      bytes = 0;
    }
  } catch (error) {
    throw new Error(`cannot read ${partitionName(from)} at offset ${next}: ${(error as Error).message}`);
  }
  yield { records, next };
}
