import type { InputOffset } from '../../mapstore/store.ts';
import type { KafkaRecord } from '../../pipelines/kafka/index.ts';
import { partitionName, type TopicPartition } from '../../pipelines/kafka/topics.ts';

interface Place {
  stamp: number;
  sinceStamp: number;
  /** The records that are read again, from the first with the stamp on, and were taken before. */
  repeats: number;
}

/** Says how far each partition has been read in a way that also holds for a copy of it with other offsets. */
export class Stamps {
  readonly #places = new Map<string, Place>();
  #last: (TopicPartition & { offsetOf: ReturnType<Stamps['of']> }) | undefined;

  constructor(stored: readonly InputOffset[]) {
    for (const { stamp, sinceStamp = 0, ...offset } of stored) {
      if (stamp !== undefined)
        this.#places.set(partitionName(offset), {
          stamp,
          sinceStamp,
          repeats: offset.next < 0 ? sinceStamp : 0,
        });
    }
  }

  startAt(partition: TopicPartition): number | undefined {
    return this.#places.get(partitionName(partition))?.stamp;
  }

  /** As {@link of}, for the next record of any partition. They come in long runs. */
  offsetOf(record: KafkaRecord): InputOffset | undefined {
    const { topic, partition } = record;
    if (this.#last?.topic !== topic || this.#last.partition !== partition)
      this.#last = { topic, partition, offsetOf: this.of(record) };
    return this.#last.offsetOf(record);
  }

  /** Gives each of a partition's next records its offset, or nothing if it was taken before. */
  of(partition: TopicPartition): (record: KafkaRecord) => InputOffset | undefined {
    const place = this.#places.get(partitionName(partition)) ?? { stamp: 0, sinceStamp: 0, repeats: 0 };
    this.#places.set(partitionName(partition), place);
    return ({ topic, partition, offset, timestamp }) => {
      if (timestamp > place.stamp) {
        place.stamp = timestamp;
        place.sinceStamp = place.repeats = 0;
      } else if (place.repeats > 0) {
        place.repeats--;
        return undefined;
      }
      return { topic, partition, next: offset + 1, stamp: place.stamp, sinceStamp: ++place.sinceStamp };
    };
  }
}
