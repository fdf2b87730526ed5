import type { Message } from './protocol.ts';

/** More than a record's lengths, deltas and header name can take. */
const FRAMING_BYTES = 40;
const MAX_LENGTH_BYTES = 5;
const HEADER_NAME = 'content-type';

/** At least what a message takes in a batch. */
export function sizeOf({ key, value, contentType }: Message): number {
  return Buffer.byteLength(key ?? '') + Buffer.byteLength(value) + contentType.length + FRAMING_BYTES;
}

/** The records of one batch, as views of one buffer. kafkajs's own encoder allocates several for each. */
export function encodeRecords(messages: Message[]): Buffer[] {
  const buffer = Buffer.allocUnsafe(messages.reduce((bytes, message) => bytes + sizeOf(message), 0));
  let at = 0;

  const varint = (value: number): void => {
    let rest = zigzag(value);
    for (; rest >= 0x80; rest >>>= 7) buffer[at++] = (rest & 0x7f) | 0x80;
    buffer[at++] = rest;
  };
  const field = (value: Uint8Array | string | null): void => {
    const length = value === null ? -1 : Buffer.byteLength(value);
    varint(length);
    if (value === null) return;
    if (typeof value === 'string') buffer.write(value, at);
    else buffer.set(value, at);
    at += length;
  };

  return messages.map(({ key, value, contentType }, offsetDelta) => {
    // The record's length comes first, and is known last: leave it room.
    at += MAX_LENGTH_BYTES;
    const body = at;
    buffer[at++] = 0; // Attributes.
    varint(0); // Timestamp delta.
    varint(offsetDelta);
    field(key);
    field(value);
    varint(1); // Headers.
    field(HEADER_NAME);
    field(contentType);
    const end = at;
    const start = body - Math.ceil((32 - Math.clz32(zigzag(end - body))) / 7);
    at = start;
    varint(end - body);
    at = end;
    return buffer.subarray(start, end);
  });
}

function zigzag(value: number): number {
  return (value << 1) ^ (value >> 31);
}
