/** Kafka's record batches, as in https://kafka.apache.org/documentation/#recordbatch. */
import { Refusal } from '../../domain/refusal.ts';
import { ByteReader } from './byte-reader.ts';
import { decompress } from './codecs.ts';
import { KafkaRecord } from './record.ts';
import type { Offset } from './topics.ts';

export interface AbortedTransaction {
  producerId: number;
  firstOffset: number;
}

export interface RecordBatch {
  baseOffset: number;
  /** Where the next batch starts, even when compaction has removed this one's last records. */
  next: number;
  /** False for transaction markers, aborted records and batches that compaction has emptied. */
  visible: boolean;
  codec: number;
  baseTimestamp: number;
  /** The broker's own time, on a topic that stamps its records. */
  appendTime: number | undefined;
  count: number;
  body: Buffer;
}

const HEADER_BYTES = 61;
const MAGIC_AT = 16;
const CODEC = 0x07;
const LOG_APPEND_TIME = 0x08;
const TRANSACTIONAL = 0x10;
const CONTROL = 0x20;
const CONTENT_TYPE = 'content-type';

/** The whole batches of one partition's fetch, which the size limit may have cut short. */
export function* recordBatches(bytes: Buffer, aborted: AbortedTransaction[]): Generator<RecordBatch> {
  // The broker lists transactions in the order that they ended.
  const ahead = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<number>();
  const reader = new ByteReader(bytes);
  while (reader.at + MAGIC_AT < bytes.length) {
    const start = reader.at;
    const baseOffset = reader.int64();
    const end = reader.int32() + reader.at;
    if (end > bytes.length) return;
    if (bytes[start + MAGIC_AT] !== 2) throw new Error('its records are in a format from before Kafka 0.11');
    reader.at += 9; // Leader epoch, magic and checksum.
    const attributes = reader.int16();
    const next = baseOffset + reader.int32() + 1;
    const baseTimestamp = reader.int64();
    const maxTimestamp = reader.int64();
    const producerId = reader.int64();
    reader.at += 6; // Producer epoch and sequence.
    const count = reader.int32();
    reader.at = end;

    while (ahead.length > 0 && ahead[ahead.length - 1].firstOffset < next) {
      aborting.add(ahead[ahead.length - 1].producerId);
      ahead.pop();
    }
    const hidden = attributes & CONTROL || (attributes & TRANSACTIONAL && aborting.has(producerId));
    if (attributes & CONTROL) aborting.delete(producerId);
    yield {
      baseOffset,
      next,
      visible: !hidden && count > 0,
      codec: attributes & CODEC,
      baseTimestamp,
      appendTime: attributes & LOG_APPEND_TIME ? maxTimestamp : undefined,
      count,
      body: bytes.subarray(start + HEADER_BYTES, end),
    };
  }
}

/** The offset after the whole batches of a fetch from `next`. An unreadable one is left to its reader to report. */
export function endOfBatches(bytes: Buffer, next: number): number {
  let end = next;
  try {
    for (const batch of recordBatches(bytes, [])) end = Math.max(end, batch.next);
  } catch {}
  return end;
}

/** Appends a batch's records, except those before `from`, and gives their size in bytes. */
export async function readBatch(batch: RecordBatch, from: Offset, records: KafkaRecord[]): Promise<number> {
  try {
    const body = batch.codec === 0 ? batch.body : await decompress(batch.codec, batch.body);
    readRecords(batch, body, from, records);
    return body.length;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const record = new KafkaRecord(from, batch.next - 1, batch.baseTimestamp, batch.body);
    record.valueLength = batch.body.length;
    record.fault = `offsets ${batch.baseOffset} to ${batch.next - 1}: ${error.message}`;
    records.push(record);
    return batch.body.length;
  }
}

/** Appends the records of a batch's uncompressed body, except those before `from`. */
export function readRecords(batch: RecordBatch, body: Buffer, from: Offset, records: KafkaRecord[]): void {
  const reader = new ByteReader(body);
  let headers = body.subarray(0, 0);
  let contentType: string | undefined;
  for (let left = batch.count; left > 0; left--) {
    const end = reader.varint() + reader.at;
    if (end > body.length) throw new Error('a record runs past the end of its batch');
    reader.at += 1; // Attributes, unused.
    const createTime = batch.baseTimestamp + reader.varint();
    const offset = batch.baseOffset + reader.varint();
    if (offset >= from.next) {
      const record = new KafkaRecord(from, offset, batch.appendTime ?? createTime, body);
      record.keyLength = reader.varint();
      record.keyAt = reader.skip(record.keyLength);
      record.valueLength = reader.varint();
      record.valueAt = reader.skip(record.valueLength);
      // A producer gives nearly every record the same headers, and making text is the dearest step.
      if (!sameBytes(headers, body, reader.at, end)) {
        headers = body.subarray(reader.at, end);
        contentType = readContentType(reader);
      }
      record.contentType = contentType;
      records.push(record);
    }
    reader.at = end;
  }
}

function sameBytes(known: Buffer, body: Buffer, start: number, end: number): boolean {
  if (known.length !== end - start) return false;
  for (let at = start; at < end; at++) if (body[at] !== known[at - start]) return false;
  return true;
}

function readContentType(reader: ByteReader): string | undefined {
  let contentType: string | undefined;
  for (let left = reader.varint(); left > 0; left--) {
    const name = reader.bytes(reader.varint());
    const value = reader.bytes(reader.varint());
    if (name?.toString().toLowerCase() === CONTENT_TYPE) contentType = value?.toString();
  }
  return contentType;
}
