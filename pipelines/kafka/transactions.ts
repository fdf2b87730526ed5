import type { Cluster } from './cluster.ts';
import { type Parcel, Producer } from './producer.ts';
import { type Address, byTopic, type ProducerId } from './protocol.ts';
import type { TopicPartition } from './topics.ts';

/** How far a history of seq numbers has been published to a partition. */
export interface Cursor {
  stream: string;
  seq: number;
}

/** Writes that commit together with their cursors. After any error, {@link takeOver} again. */
export interface Transactions {
  cursor(partition: TopicPartition): Promise<Cursor | undefined>;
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

    async commit(parcels) {
      const broker = await cluster.broker(coordinator);
      const topics = parcels.map(({ topic, partition }) => ({ topic, partitions: [partition] }));
      const cursors = byTopic(parcels, ({ seq, stream }) => ({ offset: seq, metadata: stream }));
      const moveCursors = async (): Promise<void> => {
        await whenFree(() => broker.addOffsetsToTxn(group));
        await (await cluster.broker(keeper)).txnOffsetCommit({ ...group, topics: cursors });
      };
      await whenFree(() => broker.addPartitionsToTxn({ ...identity, topics }));
      await Promise.all([moveCursors(), ...parcels.map((parcel) => producer.append(parcel))]);
      await broker.endTxn({ ...identity, transactionResult: true });
    },
  };
}
