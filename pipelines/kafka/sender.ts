import { Packr } from 'msgpackr';
import type { Event } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { Cluster } from './cluster.ts';
import { partitionOfKey } from './kafkajs.ts';
import { MAX_REQUEST_BYTES, type Parcel, Producer, sizeOf } from './producer.ts';
import { routeOf } from './routes.ts';
import type { KafkaSettings } from './settings.ts';
import { inputTopics, topicNames } from './topics.ts';

export type Encoding = 'json' | 'msgpack';

export interface Sender {
  /** Resolves when the brokers hold every event. Calls that overlap are sent in the order made. */
  send(events: Event[], encoding?: Encoding): Promise<void>;
  /** Waits for the sends under way. */
  close(): Promise<void>;
}

const packr = new Packr({ useRecords: false, encodeUndefinedAsNil: true });
const ENCODERS: Record<Encoding, (event: Event) => Buffer | string> = {
  json: (event) => JSON.stringify(event),
  msgpack: (event) => packr.pack(event),
};

/** Connects, to send each event to its topic with its key. */
export async function openSender(settings: KafkaSettings): Promise<Sender> {
  const cluster = new Cluster(settings, inputTopics(settings.topicPrefix));
  try {
    await cluster.open();
  } catch (error) {
    cluster.close();
    throw error;
  }
  // Counted once, so that a key stays on its partition.
  const topics = topicNames(settings.topicPrefix);
  const partitions = {
    trainEvents: cluster.partitions.filter(({ topic }) => topic === topics.trainEvents),
    materialEvents: cluster.partitions.filter(({ topic }) => topic === topics.materialEvents),
  };
  let producer: Producer | undefined;
  let sent: Promise<unknown> = Promise.resolve();

  function pack(events: Event[], encoding: Encoding): Parcel[] {
    const headers = { 'content-type': `application/${encoding}` };
    const parcels = new Map<object, Parcel>();
    for (const event of events) {
      const [topic, key] = routeOf(event);
      const message = { key, value: ENCODERS[encoding](event), headers };
      if (sizeOf(message) > MAX_REQUEST_BYTES) {
        throw new Refusal(`${event.type} ${key} takes ${sizeOf(message)} bytes, and Kafka's limit is 1 MB`);
      }
      const partition = partitions[topic][partitionOfKey(key, partitions[topic].length)];
      const parcel = parcels.get(partition);
      if (parcel) parcel.messages.push(message);
      else parcels.set(partition, { ...partition, messages: [message] });
    }
    return [...parcels.values()];
  }

  async function deliver(parcels: Parcel[]): Promise<void> {
    const current = producer ?? (await newProducer(cluster));
    const outcomes = await Promise.allSettled(parcels.map((parcel) => current.append(parcel)));
    const failure = outcomes.find((outcome) => outcome.status === 'rejected');
    producer = failure ? undefined : current;
    if (failure) throw failure.reason;
  }

  return {
    async send(events, encoding = 'json') {
      const parcels = pack(events, encoding);
      const delivered = sent.then(() => deliver(parcels));
      sent = delivered.catch(() => {});
      await delivered;
    },
    async close() {
      await sent;
      cluster.close();
    },
  };
}

async function newProducer(cluster: Cluster): Promise<Producer> {
  const { producerId, producerEpoch } = await cluster.persist(async () =>
    (await cluster.anyBroker()).initProducerId({ transactionTimeout: 0 }),
  );
  return new Producer(cluster, { producerId, producerEpoch });
}
