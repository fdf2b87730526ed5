/**
 * The only file that touches kafkajs. We use its connections, authentication and request codecs. Its
 * consumer, producer and cluster can lose or stall records (docs/kafka.md), and are left out.
 * These modules are internal to kafkajs, which is why its version is pinned.
 */
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { addAbortSignal } from 'node:stream';
import type { Address, Broker, KafkaError } from './protocol.ts';
import type { KafkaSettings, Log } from './settings.ts';

const require = createRequire(import.meta.url);
const KafkaJsBroker = require('kafkajs/src/broker');
const ConnectionPool = require('kafkajs/src/network/connectionPool');
const RequestQueue = require('kafkajs/src/network/requestQueue');
const openSocket: (options: object) => Socket = require('kafkajs/src/network/socketFactory')();
const Encoder = require('kafkajs/src/protocol/encoder');
const { RecordBatch } = require('kafkajs/src/protocol/recordBatch/v0');
const { Fetch, Metadata, Produce } = require('kafkajs/src/protocol/requests').requests;
const murmur2: (key: string) => number = require('kafkajs/src/producer/partitioners/default/murmur2');

export const errorOfCode: (code: number) => KafkaError =
  require('kafkajs/src/protocol/error').createErrorFromCode;

const CONNECT_TIMEOUT_MS = 5000;
const REQUEST_TIMEOUT_MS = 15_000;
const REPLICATION_TIMEOUT_MS = 10_000;
const ALL_REPLICAS = -1;

// Left alone, every connection re-arms a 1 ms timer for ever.
const { scheduleCheckPendingRequests } = RequestQueue.prototype;
RequestQueue.prototype.scheduleCheckPendingRequests = function (this: { pending: unknown[] }): void {
  if (this.pending.length > 0) scheduleCheckPendingRequests.call(this);
};

/** The partition that Kafka's Java client gives a key. */
export function partitionOfKey(key: string, partitions: number): number {
  return (murmur2(key) & 0x7fffffff) % partitions;
}

/**
 * Connects to one broker, for as long as `life` lasts. Aborting it fails every request at once, and a
 * socket that closes aborts it: a broker is never reconnected, only replaced.
 */
export async function connectBroker(
  { host, port }: Address,
  { ssl, sasl }: KafkaSettings,
  life: AbortController,
  log?: Log,
): Promise<Broker> {
  const logger = quietLogger(log);
  const pool = new ConnectionPool({
    host,
    port,
    ssl,
    sasl,
    logger,
    clientId: 'omloop',
    connectionTimeout: CONNECT_TIMEOUT_MS,
    requestTimeout: REQUEST_TIMEOUT_MS,
    socketFactory: (options: object): Socket => {
      life.signal.throwIfAborted();
      const socket = addAbortSignal(life.signal, openSocket(options));
      return socket.setNoDelay().once('close', () => life.abort());
    },
  });
  const broker = new KafkaJsBroker({ connectionPool: pool, logger });

  const silence = new Error(`no answer within ${CONNECT_TIMEOUT_MS / 1000} s`);
  const deadline = setTimeout(() => life.abort(silence), CONNECT_TIMEOUT_MS);
  try {
    await broker.connect();
  } catch (error) {
    life.abort(error);
    throw life.signal.reason === silence ? silence : error;
  } finally {
    clearTimeout(deadline);
  }

  return Object.assign(broker, {
    metadata(topics) {
      const query = { topics, allowAutoTopicCreation: false };
      const { request, response } = Metadata.protocol({ version: 6 })(query);
      return pool.send({ request, response: { decode: response.decode, parse: (reply: unknown) => reply } });
    },
    fetch(query) {
      const { request } = Fetch.protocol({ version: 11 })({ ...query, minBytes: 1 });
      const decode = (bytes: Buffer) => ({ bytes, clientSideThrottleTime: bytes.readInt32BE(0) });
      return pool.send({ request, response: { decode, parse: ({ bytes }: { bytes: Buffer }) => bytes } });
    },
    async produce({ topic, partition, records, transactionalId = null, ...identity }) {
      const batch = await RecordBatch({
        ...identity,
        transactional: transactionalId !== null,
        lastOffsetDelta: records.length - 1,
        // These two fields are all that it reads of an Encoder.
        records: records.map((buffer) => ({ buf: buffer, buffer })),
      });
      const body = new Encoder().writeString(transactionalId).writeInt16(ALL_REPLICAS);
      body.writeInt32(REPLICATION_TIMEOUT_MS).writeInt32(1).writeString(topic);
      body.writeInt32(1).writeInt32(partition).writeBytes(batch.buffer);
      const { request, response } = Produce.protocol({ version: 7 })({ acks: ALL_REPLICAS });
      return pool.send({ request: { ...request, encode: () => body }, response });
    },
  } satisfies Partial<Broker>);
}

/** kafkajs calls every routine retry an error. What matters is thrown too, so its log is for debugging. */
function quietLogger(log?: Log): object {
  const ignore = (): void => {};
  const pass = (message: string, { broker, error }: Record<string, unknown> = {}): void =>
    log?.debug({ broker, error }, `kafkajs: ${message}`);
  const logger = { namespace: (): object => logger, debug: ignore, info: ignore, warn: pass, error: pass };
  return logger;
}
