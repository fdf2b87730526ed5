import type { TopicPartition } from './topics.ts';

/** Up to here, a loop makes text sooner than a call into Node does. */
const SHORT_KEY_BYTES = 24;
const codesByLength = Array.from({ length: SHORT_KEY_BYTES + 1 }, (_, length) =>
  Array<number>(length).fill(0),
);

/** Says where its key and value lie in `bytes`, since making a view of each costs more than all else in reading it. */
export class KafkaRecord implements TopicPartition {
  readonly topic: string;
  readonly partition: number;
  readonly offset: number;
  /** In milliseconds since 1970. */
  readonly timestamp: number;
  /** Part of a whole fetch, as `key` and `value` are: copy what is kept for long. */
  readonly bytes: Buffer;
  keyAt = 0;
  /** Negative for null. */
  keyLength = -1;
  valueAt = 0;
  valueLength = -1;
  contentType: string | undefined;
  /** Why its batch could not be read. It then stands for that whole batch, whose bytes are its value. */
  fault: string | undefined;

  constructor({ topic, partition }: TopicPartition, offset: number, timestamp: number, bytes: Buffer) {
    this.topic = topic;
    this.partition = partition;
    this.offset = offset;
    this.timestamp = timestamp;
    this.bytes = bytes;
  }

  get key(): Buffer | null {
    return this.#view(this.keyAt, this.keyLength);
  }

  get value(): Buffer | null {
    return this.#view(this.valueAt, this.valueLength);
  }

  /** The key, read as UTF-8. */
  get keyText(): string | null {
    const { bytes, keyAt, keyLength } = this;
    if (keyLength < 0) return null;
    if (keyLength <= SHORT_KEY_BYTES) {
      const codes = codesByLength[keyLength];
      let at = 0;
      for (; at < keyLength && bytes[keyAt + at] < 0x80; at++) codes[at] = bytes[keyAt + at];
      if (at === keyLength) return String.fromCharCode(...codes);
    }
    return bytes.toString('utf8', keyAt, keyAt + keyLength);
  }

  /** The value, read as UTF-8. */
  get valueText(): string | null {
    return this.value?.toString() ?? null;
  }

  /** Without the rest of its fetch. */
  toJSON(): object {
    const { topic, partition, offset, timestamp, keyText, valueText } = this;
    return { topic, partition, offset, timestamp, key: keyText, value: valueText };
  }

  #view(at: number, length: number): Buffer | null {
    return length < 0 ? null : this.bytes.subarray(at, at + length);
  }
}
