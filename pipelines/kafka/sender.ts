import { Packr } from 'msgpackr';
import type { Event } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { Cluster } from './cluster.ts';
import { partitionOfKey } from './kafkajs.ts';
import { MAX_REQUEST_BYTES, newProducer, type Parcel, type Producer } from './producer.ts';
import type { Message } from './protocol.ts';
import { sizeOf } from './record-encoder.ts';
import { type Route, routeOf } from './routes.ts';
import type { KafkaSettings } from './settings.ts';
import { inputTopics, topicNames } from './topics.ts';

export type Encoding = 'json' | 'msgpack';

export interface Sender {
  /** Resolves when the brokers hold every event. Calls that overlap are sent in the order made. */
  send(events: Event[], encoding?: Encoding): Promise<void>;
  /** Waits for the sends under way. */
  close(): Promise<void>;
}

type Routed = Message & { topic: Route[0]; key: string };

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
  const topics = topicNames(settings.topicPrefix);
  // Kept as they were at the start, so that a key stays on its partition.
  const { partitions } = cluster;
  let producer: Producer | undefined;
  /** The sends made during one delivery make up the next. */
  let waiting: Routed[][] = [];
  let lastDelivery = Promise.resolve();

  function parcelsFor(topic: Route[0], messages: Routed[]): Parcel[] {
    const parcels = partitions
      .filter((partition) => partition.topic === topics[topic])
      .map((partition): Parcel => ({ ...partition, messages: [] }));
    const byKey = new Map<string, Parcel>();
    for (const message of messages) {
      if (message.topic !== topic) continue;
      const parcel = byKey.get(message.key) ?? parcels[partitionOfKey(message.key, parcels.length)];
      byKey.set(message.key, parcel);
      parcel.messages.push(message);
    }
    return [...new Set(byKey.values())];
  }

  async function deliver(): Promise<void> {
    const messages = waiting.flat();
    waiting = [];
    const parcels = [...parcelsFor('trainEvents', messages), ...parcelsFor('materialEvents', messages)];
    const current = producer ?? (await newProducer(cluster));
    const outcomes = await Promise.allSettled(parcels.map((parcel) => current.append(parcel)));
    const failure = outcomes.find((outcome) => outcome.status === 'rejected');
    producer = failure ? undefined : current;
    if (failure) throw failure.reason;
  }

  return {
    async send(events, encoding = 'json') {
      const contentType = `application/${encoding}`;
      waiting.push(events.map((event) => toMessage(event, ENCODERS[encoding](event), contentType)));
      if (waiting.length === 1) lastDelivery = lastDelivery.then(deliver, deliver);
      await lastDelivery;
    },
    async close() {
      await Promise.allSettled([lastDelivery]);
      cluster.close();
    },
  };
}

function toMessage(event: Event, value: Message['value'], contentType: string): Routed {
  const [topic, key] = routeOf(event);
  const message = { topic, key, value, contentType };
  const size = sizeOf(message);
  if (size > MAX_REQUEST_BYTES)
    throw new Refusal(`${event.type} ${key} takes ${size} bytes, over Kafka's 1 MB`);
  return message;
}
