/** Reads the protocol's primitives as plain numbers, which are exact up to 2^53. */
export class ByteReader {
  readonly buffer: Buffer;
  at = 0;

  constructor(buffer: Buffer) {
    this.buffer = buffer;
  }

  int16(): number {
    this.at += 2;
    return this.buffer.readInt16BE(this.at - 2);
  }

  int32(): number {
    this.at += 4;
    return this.buffer.readInt32BE(this.at - 4);
  }

  int64(): number {
    return this.int32() * 2 ** 32 + (this.int32() >>> 0);
  }

  /** A zigzag integer of variable length. */
  varint(): number {
    let byte = this.buffer[this.at++];
    const negative = byte & 1;
    let value = (byte & 0x7f) >> 1;
    for (let weight = 64; byte >= 0x80; weight *= 128) {
      byte = this.buffer[this.at++];
      value += (byte & 0x7f) * weight;
    }
    return negative ? -value - 1 : value;
  }

  /** Gives where the skipped bytes begin. A negative length stands for null, which takes none. */
  skip(length: number): number {
    const start = this.at;
    if (length > 0) this.at += length;
    return start;
  }

  /** A view, not a copy. */
  bytes(length: number): Buffer | null {
    return length < 0 ? null : this.buffer.subarray(this.skip(length), this.at);
  }

  array<Item>(readItem: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.int32(); left > 0; left--) items.push(readItem());
    return items;
  }
}
