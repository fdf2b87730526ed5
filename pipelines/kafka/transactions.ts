import type { Cluster } from './cluster.ts';
import { type Parcel, Producer } from './producer.ts';
import { type Address, byTopic, type ProducerId } from './protocol.ts';
import { partitionName, type TopicPartition } from './topics.ts';

/** How far a history of seq numbers has been published to a partition. */
export interface Cursor {
  stream: string;
  seq: number;
}

/** Writes that commit together with their cursors. After any error, {@link takeOver} again. */
export interface Transactions {
  cursor(partition: TopicPartition): Promise<Cursor | undefined>;
  /** Opens the next transaction early. Until it holds records, no subscriber waits for it. */
  begin(partitions: TopicPartition[]): Promise<void>;
  /** With no parcels, it only ends a transaction that was opened early. */
  commit(parcels: (Parcel & Cursor)[]): Promise<void>;
}

/** How long subscribers wait behind the open transaction of a process that died with no successor. */
const TRANSACTION_TIMEOUT_MS = 30_000;

/**
 * Fences every earlier holder of the name. The broker grants it only once their last transaction has
 * been committed or aborted everywhere, so the cursors read afterwards are final.
 * Cursors are kept as the offsets of a consumer group of the same name.
 */
export async function takeOver(cluster: Cluster, name: string): Promise<Transactions> {
  const [coordinator, { producerId, producerEpoch }] = await cluster.persist(
    async (): Promise<[Address, ProducerId]> => {
      const address = await cluster.coordinator('transaction', name);
      const request = { transactionalId: name, transactionTimeout: TRANSACTION_TIMEOUT_MS };
      return [address, await (await cluster.broker(address)).initProducerId(request)];
    },
  );
  const identity = { transactionalId: name, producerId, producerEpoch };
  const group = { ...identity, groupId: name };
  const producer = new Producer(cluster, identity);
  let keeper = await cluster.persist(() => cluster.coordinator('group', name));

  /** A transaction cannot begin until the one before has completed, a millisecond or so after its commit. */
  const whenFree = (request: () => Promise<unknown>): Promise<unknown> =>
    cluster.persist(request, ({ type }) => type === 'CONCURRENT_TRANSACTIONS');

  /** The partitions of the open transaction. */
  const joined = new Set<string>();
  const begin = async (partitions: TopicPartition[]): Promise<void> => {
    const added = partitions.filter((partition) => !joined.has(partitionName(partition)));
    if (added.length === 0) return;
    const broker = await cluster.broker(coordinator);
    const topics = byTopic(added, () => ({})).map(({ topic, partitions }) => ({
      topic,
      partitions: partitions.map(({ partition }) => partition),
    }));
    await Promise.all([
      whenFree(() => broker.addPartitionsToTxn({ ...identity, topics })),
      joined.size === 0 && whenFree(() => broker.addOffsetsToTxn(group)),
    ]);
    for (const partition of added) joined.add(partitionName(partition));
  };

  return {
    async cursor(partition) {
      const request = { groupId: name, topics: byTopic([partition], () => ({})) };
      const { responses } = await cluster.persist(async () => {
        keeper = await cluster.coordinator('group', name);
        return (await cluster.broker(keeper)).offsetFetch(request);
      });
      const { offset, metadata } = responses[0].partitions[0];
      return metadata ? { stream: metadata, seq: Number(offset) } : undefined;
    },

    begin,

    async commit(parcels) {
      await begin(parcels);
      if (joined.size === 0) return;
      if (parcels.length > 0) {
        const topics = byTopic(parcels, ({ seq, stream }) => ({ offset: seq, metadata: stream }));
        const cursors = (await cluster.broker(keeper)).txnOffsetCommit({ ...group, topics });
        await Promise.all([cursors, ...parcels.map((parcel) => producer.append(parcel))]);
      }
      await (await cluster.broker(coordinator)).endTxn({ ...identity, transactionResult: true });
      joined.clear();
    },
  };
}
