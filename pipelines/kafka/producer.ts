import type { Cluster } from './cluster.ts';
import type { Message, ProducerId } from './protocol.ts';
import { encodeRecords, sizeOf } from './record-encoder.ts';
import { partitionName, type TopicPartition } from './topics.ts';

export interface Parcel extends TopicPartition {
  messages: Message[];
}

/** Leaves room under a broker's default limit of 1 MiB for a batch. */
export const MAX_REQUEST_BYTES = 1_000_000;

/**
 * Appends records in order and without repeats. After an error the broker may or may not have used its
 * sequence numbers, so it must be replaced.
 */
export class Producer {
  readonly #cluster: Cluster;
  readonly #identity: ProducerId & { transactionalId?: string };
  readonly #sequences = new Map<string, number>();

  constructor(cluster: Cluster, identity: ProducerId & { transactionalId?: string }) {
    this.#cluster = cluster;
    this.#identity = identity;
  }

  /** Each request is for one partition, so none can be overlooked. A partition takes one call at a time. */
  async append(parcel: Parcel): Promise<void> {
    const { topic, partition } = parcel;
    const name = partitionName(parcel);
    for (const messages of inRequests(parcel.messages)) {
      const firstSequence = this.#sequences.get(name) ?? 0;
      const request = {
        ...this.#identity,
        topic,
        partition,
        firstSequence,
        records: encodeRecords(messages),
      };
      try {
        await this.#cluster.persist(async () => (await this.#cluster.leader(parcel)).produce(request));
      } catch (cause) {
        throw new Error(`cannot write to ${name}: ${(cause as Error).message}`, { cause });
      }
      this.#sequences.set(name, (firstSequence + messages.length) % 2 ** 31);
    }
  }
}

/** One that needs no transactions. */
export async function newProducer(cluster: Cluster): Promise<Producer> {
  const { producerId, producerEpoch } = await cluster.persist(async () =>
    (await cluster.anyBroker()).initProducerId({ transactionTimeout: 0 }),
  );
  return new Producer(cluster, { producerId, producerEpoch });
}

function* inRequests(messages: Message[]): Generator<Message[]> {
  let start = 0;
  let bytes = 0;
  for (const [index, message] of messages.entries()) {
    const size = sizeOf(message);
    if (index > start && bytes + size > MAX_REQUEST_BYTES) {
      yield messages.slice(start, index);
      start = index;
      bytes = 0;
    }
    bytes += size;
  }
  if (start < messages.length) yield messages.slice(start);
}
