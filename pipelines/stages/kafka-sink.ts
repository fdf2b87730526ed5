import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import type { Cluster } from '../kafka/cluster.ts';
import { MAX_REQUEST_BYTES, newProducer, type Parcel } from '../kafka/producer.ts';
import { sizeOf } from '../kafka/record-encoder.ts';
import type { TopicPartition } from '../kafka/topics.ts';
import { takeOver } from '../kafka/transactions.ts';
import type { CheckpointFile } from './checkpoint.ts';
import type { Sink, Writer } from './contracts.ts';
import { settingsFor } from './kafka-source.ts';

/** A checkpoint, and the cursor that its transaction leaves on one partition if it commits. */
interface Pending {
  readonly checkpoint: Uint8Array;
  readonly witness: TopicPartition;
  readonly stream: string;
}

/** Each record as JSON. By default its key is its `key` field. With checkpoints, `read_committed` readers get it once. */
export function kafkaTopic<Item>(
  topic: string,
  keyOf: (record: Item) => unknown = (record) => (record as { key?: unknown } | null)?.key,
): Sink<Item> {
  return {
    name: `kafka ${topic}`,
    transactional: true,
    async open(writing) {
      const { Cluster } = await import('../kafka/cluster.ts');
      const { partitionOfKey } = await import('../kafka/kafkajs.ts');
      const cluster = new Cluster(settingsFor([topic], writing), [topic], writing.log);
      try {
        await cluster.open();
        // Kept as they were at the start, so that a key stays on its partition.
        const { length } = cluster.partitions;
        const parcelsOf = (records: Item[]): Parcel[] => {
          const parcels = Array.from(
            { length },
            (_, partition): Parcel => ({ topic, partition, messages: [] }),
          );
          for (const record of records) {
            const given = keyOf(record) ?? null;
            const key = given === null || typeof given === 'string' ? given : JSON.stringify(given);
            const message = { key, value: JSON.stringify(record) ?? 'null', contentType: 'application/json' };
            if (sizeOf(message) > MAX_REQUEST_BYTES)
              writing.setAside({ record, reason: "it is over Kafka's 1 MB" });
            else parcels[key === null ? 0 : partitionOfKey(key, length)].messages.push(message);
          }
          return parcels.filter(({ messages }) => messages.length > 0);
        };
        const { file } = writing;
        const writer = await (file ? inTransactions(cluster, topic, file) : directly(cluster));
        return {
          checkpoint: file?.get('checkpoint'),
          write: (records, checkpoint) => writer.write(parcelsOf(records), checkpoint),
          close: () => cluster.close(),
        };
      } catch (error) {
        cluster.close();
        throw error;
      }
    },
  };
}

async function directly(cluster: Cluster): Promise<Writer<Parcel>> {
  const producer = await newProducer(cluster);
  return { write: (parcels) => Promise.all(parcels.map((parcel) => producer.append(parcel))) };
}

/** State is too large for a cursor. So it goes to the file first, and Kafka's transaction decides whether it counts. */
async function inTransactions(
  cluster: Cluster,
  topic: string,
  file: CheckpointFile,
): Promise<Writer<Parcel>> {
  const transactions = await takeOver(cluster, `${topic}.pipeline.${file.name}`);
  const left = file.get('pending');
  if (left) {
    const { checkpoint, witness, stream }: Pending = deserialize(left);
    if ((await transactions.cursor(witness))?.stream === stream) file.set('checkpoint', checkpoint);
    file.set('pending', null);
  }
  return {
    async write(parcels, checkpoint = new Uint8Array()) {
      if (parcels.length === 0) return file.set('checkpoint', checkpoint);
      const stream = randomUUID();
      const witness = { topic, partition: parcels[0].partition };
      file.set('pending', serialize({ checkpoint, witness, stream } satisfies Pending));
      await transactions.commit(parcels.map((parcel) => ({ ...parcel, stream, seq: 0 })));
      file.set('checkpoint', checkpoint);
      file.set('pending', null);
    },
  };
}
