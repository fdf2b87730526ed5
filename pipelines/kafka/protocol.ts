import type { TopicPartition } from './topics.ts';

export interface Address {
  host: string;
  port: number;
}

export interface Message {
  key: string | null;
  value: Uint8Array | string;
  contentType: string;
}

export interface Metadata {
  brokers: (Address & { nodeId: number })[];
  controllerId: number;
  topicMetadata: {
    topic: string;
    topicErrorCode: number;
    partitionMetadata: { partitionId: number; leader: number }[];
  }[];
}

export interface ProducerId {
  producerId: string;
  producerEpoch: number;
}

/** How requests and replies list partitions. */
export type ByTopic<Fields> = { topic: string; partitions: ({ partition: number } & Fields)[] }[];

type Transactional = ProducerId & { transactionalId?: string };
type GroupOffsets = { groupId: string; topics: ByTopic<{ offset: number; metadata?: string }> };

/** The requests that we make of one broker. Each is sent once, and rejects on any error in its reply. */
export interface Broker {
  /** Leaves the errors of single topics and partitions in the reply. */
  metadata(topics: string[]): Promise<Metadata>;
  /** Fetches as `read_committed`, and returns the bytes of a version 11 reply. */
  fetch(request: {
    maxWaitTime: number;
    maxBytes: number;
    topics: ByTopic<{ fetchOffset: number; maxBytes: number }>;
  }): Promise<Buffer>;
  listOffsets(request: {
    isolationLevel: number;
    topics: ByTopic<{ timestamp: number }>;
  }): Promise<{ responses: ByTopic<{ offset: string }> }>;
  createTopics(request: { topics: { topic: string; numPartitions?: number }[] }): Promise<unknown>;
  findGroupCoordinator(request: {
    groupId: string;
    coordinatorType: number;
  }): Promise<{ coordinator: Address }>;
  offsetCommit(request: GroupOffsets & { groupGenerationId: number; memberId: string }): Promise<unknown>;
  offsetFetch(request: {
    groupId: string;
    topics: ByTopic<object>;
  }): Promise<{ responses: ByTopic<{ offset: string; metadata: string | null }> }>;
  initProducerId(request: { transactionalId?: string; transactionTimeout: number }): Promise<ProducerId>;
  /** One batch of encoded records, acknowledged by every replica in sync. */
  produce(
    request: Transactional & TopicPartition & { firstSequence: number; records: Buffer[] },
  ): Promise<unknown>;
  addPartitionsToTxn(
    request: Transactional & { topics: { topic: string; partitions: number[] }[] },
  ): Promise<unknown>;
  addOffsetsToTxn(request: Transactional & { groupId: string }): Promise<unknown>;
  txnOffsetCommit(request: Transactional & GroupOffsets): Promise<unknown>;
  endTxn(request: Transactional & { transactionResult: boolean }): Promise<unknown>;
}

/** What kafkajs adds to its errors. `type` is its name for the protocol's error code. */
export interface KafkaError extends Error {
  type?: string;
  retriable?: boolean;
  errors?: KafkaError[];
}

export function byTopic<Item extends TopicPartition, Fields>(
  items: Iterable<Item>,
  fields: (item: Item) => Fields,
): ByTopic<Fields> {
  const topics: ByTopic<Fields> = [];
  for (const item of items) {
    const entry = { partition: item.partition, ...fields(item) };
    const known = topics.find(({ topic }) => topic === item.topic);
    if (known) known.partitions.push(entry);
    else topics.push({ topic: item.topic, partitions: [entry] });
  }
  return topics;
}
