import { ByteReader } from './byte-reader.ts';
import { errorOfCode } from './kafkajs.ts';
import { type Broker, byTopic } from './protocol.ts';
import type { AbortedTransaction } from './record-batches.ts';
import { type Offset, partitionName, type TopicPartition } from './topics.ts';

export interface Fetched extends TopicPartition {
  /** The log does not hold the offset that was asked for, and the other fields mean nothing. */
  outOfRange: boolean;
  /** Where the log ends for a `read_committed` reader. */
  stableEnd: number;
  aborted: AbortedTransaction[];
  batches: Buffer;
}

/** A broker sends a larger batch all the same when it comes first. */
const FETCH_BYTES = 1 << 20;
/** Only paces idle fetches: a broker answers as soon as it has a record. */
const FETCH_WAIT_MS = 500;
const OFFSET_OUT_OF_RANGE = 1;
const NO_BYTES = Buffer.alloc(0);

const BOUNDS = {
  start: { timestamp: -2, isolationLevel: 0 },
  end: { timestamp: -1, isolationLevel: 0 },
  stableEnd: { timestamp: -1, isolationLevel: 1 },
};

/** One request for all the given partitions of a leader. Those that come first are served first. */
export async function fetchFrom(leader: Broker, offsets: Offset[]): Promise<Fetched[]> {
  const topics = byTopic(offsets, ({ next }) => ({ fetchOffset: next, maxBytes: FETCH_BYTES }));
  const reply = await leader.fetch({ maxWaitTime: FETCH_WAIT_MS, maxBytes: FETCH_BYTES, topics });
  const reader = new ByteReader(reply);
  reader.at += 4; // Throttle time.
  const code = reader.int16();
  if (code !== 0) throw errorOfCode(code);
  reader.at += 4; // Session id.
  const byTopics = reader.array(() => {
    const topic = String(reader.bytes(reader.int16()));
    return reader.array(() => readPartition(reader, topic));
  });
  return byTopics.flat();
}

function readPartition(reader: ByteReader, topic: string): Fetched {
  const partition = reader.int32();
  const code = reader.int16();
  const outOfRange = code === OFFSET_OUT_OF_RANGE;
  if (code !== 0 && !outOfRange) {
    throw new Error(`${partitionName({ topic, partition })}: ${errorOfCode(code).message}`);
  }
  reader.at += 8; // High watermark.
  const stableEnd = reader.int64();
  reader.at += 8; // Log start.
  const aborted = reader.array(() => ({ producerId: reader.int64(), firstOffset: reader.int64() }));
  reader.at += 4; // Preferred replica.
  const batches = reader.bytes(reader.int32()) ?? NO_BYTES;
  return { topic, partition, outOfRange, stableEnd, aborted, batches };
}

/** Where each of a leader's logs starts or ends, or first reaches a timestamp: -1 if it never does. */
export async function logBounds(
  leader: Broker,
  partitions: TopicPartition[],
  bound: keyof typeof BOUNDS | number,
): Promise<Offset[]> {
  const { timestamp, isolationLevel } =
    typeof bound === 'number' ? { timestamp: bound, isolationLevel: 1 } : BOUNDS[bound];
  const topics = byTopic(partitions, () => ({ timestamp }));
  const { responses } = await leader.listOffsets({ isolationLevel, topics });
  return responses.flatMap(({ topic, partitions }) =>
    partitions.map(({ partition, offset }) => ({ topic, partition, next: Number(offset) })),
  );
}
