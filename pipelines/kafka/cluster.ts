import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../domain/refusal.ts';
import { connectBroker, errorOfCode } from './kafkajs.ts';
import type { Address, Broker, KafkaError, Metadata } from './protocol.ts';
import type { KafkaSettings, Log } from './settings.ts';
import { partitionName, type TopicPartition } from './topics.ts';

export interface Partition extends TopicPartition {
  leader: Address | undefined;
}

const UNKNOWN_TOPIC = 3;
const COORDINATOR_TYPES = { group: 0, transaction: 1 };
/** Longer than Kafka takes, by default, to replace a dead leader. */
const PATIENCE_MS = 20_000;

/** Connections to the brokers, and where the partitions of our own topics live. It asks about no others. */
export class Cluster {
  readonly #settings: KafkaSettings;
  readonly #topics: string[];
  readonly #log: Log | undefined;
  readonly #life = new AbortController();
  readonly #brokers = new Map<string, { broker: Promise<Broker>; life: AbortController }>();
  #metadata: Metadata = { brokers: [], controllerId: -1, topicMetadata: [] };
  #informant: Address | undefined;

  /** The partitions of our topics, as of the last refresh. */
  partitions: Partition[] = [];
  /** Aborted by {@link close}. */
  readonly signal: AbortSignal = this.#life.signal;

  constructor(settings: KafkaSettings, topics: string[], log?: Log) {
    this.#settings = settings;
    this.#topics = topics;
    this.#log = log;
  }

  /** Finds our topics. Missing ones are created if that is allowed, by default as the broker sees fit. */
  async open(numPartitions?: number): Promise<void> {
    await this.#describe();
    const missing = this.#metadata.topicMetadata.filter((topic) => topic.topicErrorCode === UNKNOWN_TOPIC);
    if (missing.length > 0 && this.#settings.createTopics) {
      await Promise.all(missing.map(({ topic }) => this.#create(topic, numPartitions)));
      await this.persist(() => this.refresh());
    }
    this.#checkTopics();
  }

  async refresh(): Promise<void> {
    await this.#describe();
    this.#checkTopics();
  }

  /** Fails every request under way. */
  close(): void {
    this.#life.abort();
    for (const { life } of this.#brokers.values()) life.abort();
  }

  async broker(address: Address): Promise<Broker> {
    this.signal.throwIfAborted();
    const name = `${address.host}:${address.port}`;
    let known = this.#brokers.get(name);
    if (!known || known.life.signal.aborted) {
      const life = new AbortController();
      known = { life, broker: connectBroker(address, this.#settings, life, this.#log) };
      this.#brokers.set(name, known);
    }
    return known.broker;
  }

  async leader({ topic, partition }: TopicPartition): Promise<Broker> {
    const leader = this.partitions.find((it) => it.topic === topic && it.partition === partition)?.leader;
    if (!leader) throw passing(`${partitionName({ topic, partition })} has no leader`);
    return this.broker(leader);
  }

  /** The broker that last told us of the others. */
  async anyBroker(): Promise<Broker> {
    return this.broker(this.#informant ?? (await this.#firstToAnswer()));
  }

  async coordinator(type: keyof typeof COORDINATOR_TYPES, groupId: string): Promise<Address> {
    const broker = await this.anyBroker();
    const reply = await broker.findGroupCoordinator({ groupId, coordinatorType: COORDINATOR_TYPES[type] });
    return reply.coordinator;
  }

  /** Repeats a request that is safe to repeat, while leaders move or a transaction completes. */
  async persist<Reply>(
    request: () => Promise<Reply>,
    mayPass = (error: KafkaError): boolean => error.retriable === true,
  ): Promise<Reply> {
    const deadline = performance.now() + PATIENCE_MS;
    for (let pauseMs = 1; ; pauseMs = Math.min(pauseMs * 1.3, 250)) {
      try {
        return await request();
      } catch (error) {
        if (!mayPass(error as KafkaError) || performance.now() > deadline) throw error;
        await sleep(pauseMs, undefined, { signal: this.signal });
        if ((error as KafkaError).type !== 'CONCURRENT_TRANSACTIONS') await this.#describe();
      }
    }
  }

  async #describe(): Promise<void> {
    const ask = async (): Promise<Metadata> => (await this.anyBroker()).metadata(this.#topics);
    this.#metadata = await ask().catch((error) => {
      if (!this.#informant) throw error;
      this.#informant = undefined;
      return ask();
    });
    this.partitions = partitionsOf(this.#metadata);
  }

  async #firstToAnswer(): Promise<Address> {
    const addresses = [...this.#settings.brokers.map(parseAddress), ...this.#metadata.brokers];
    try {
      this.#informant = await Promise.any(addresses.map((it) => this.broker(it).then(() => it)));
      return this.#informant;
    } catch (error) {
      const causes = new Set((error as AggregateError).errors.map(({ message }) => message));
      throw new Error(`cannot connect to Kafka at ${this.#settings.brokers}: ${[...causes].join('; ')}`);
    }
  }

  #checkTopics(): void {
    const faults = this.#metadata.topicMetadata.flatMap(({ topic, topicErrorCode: code }) => {
      if (code === 0) return [];
      return `topic ${topic}${code === UNKNOWN_TOPIC ? ' does not exist' : `: ${errorOfCode(code).message}`}`;
    });
    if (faults.length > 0) throw passing(faults.sort().join('; '));
  }

  async #create(topic: string, numPartitions?: number): Promise<void> {
    const { brokers, controllerId } = this.#metadata;
    const controller = brokers.find(({ nodeId }) => nodeId === controllerId);
    const broker = await (controller ? this.broker(controller) : this.anyBroker());
    try {
      await broker.createTopics({ topics: [{ topic, numPartitions }] });
      this.#log?.info({ topic }, 'created a Kafka topic');
    } catch (error) {
      const cause = (error as KafkaError).errors?.[0] ?? (error as KafkaError);
      if (cause.type !== 'TOPIC_ALREADY_EXISTS') throw new Error(`cannot create ${topic}: ${cause.message}`);
    }
  }
}

function partitionsOf({ brokers, topicMetadata }: Metadata): Partition[] {
  const partitions = topicMetadata.flatMap(({ topic, partitionMetadata }) =>
    partitionMetadata.map(({ partitionId, leader }) => ({
      topic,
      partition: partitionId,
      leader: brokers.find(({ nodeId }) => nodeId === leader),
    })),
  );
  return partitions.sort((a, b) => a.topic.localeCompare(b.topic) || a.partition - b.partition);
}

/** An error that time may cure. */
function passing(message: string): KafkaError {
  return Object.assign(new Error(message), { retriable: true });
}

function parseAddress(written: string, index: number): Address {
  const [, ipv6, host = ipv6, port = 9092] =
    /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d+))?$/i.exec(written.trim()) ?? [];
  // What was written is left out, since it may be a URL with a password.
  if (!host) throw new Refusal(`Kafka broker ${index + 1} must be written as host:port`);
  return { host, port: Number(port) };
}
