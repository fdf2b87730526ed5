import type { Log } from './settings.ts';
import { type Offset, partitionName, type TopicPartition } from './topics.ts';

export interface Position extends Offset {
  /** False until we know where a partition without a stored offset begins. */
  placed: boolean;
  /** Just past the last record handed over. From there to `next` lie only markers and aborted records. */
  afterRecord: number;
  /** Where the log ends for us, while that is known. */
  end?: number;
}

/** How far each partition has been handed over. This, and no consumer group, decides what is fetched. */
export class Positions {
  readonly #positions = new Map<string, Position>();
  readonly #log: Log;
  lost = 0;
  rewinds = 0;

  constructor(stored: Offset[], log: Log) {
    this.#log = log;
    for (const offset of stored) this.place(offset);
  }

  place(offset: Offset): void {
    const { next } = offset;
    Object.assign(this.of(offset), { next, afterRecord: next, placed: true, end: undefined });
  }

  of({ topic, partition }: TopicPartition): Position {
    const name = partitionName({ topic, partition });
    let position = this.#positions.get(name);
    if (!position) {
      position = { topic, partition, next: 0, afterRecord: 0, placed: false };
      this.#positions.set(name, position);
    }
    return position;
  }

  lag(partitions: TopicPartition[]): number | undefined {
    let lag = 0;
    for (const partition of partitions) {
      const { next, end } = this.of(partition);
      if (end === undefined) return undefined;
      lag += Math.max(end - next, 0);
    }
    return lag;
  }

  forgetEnds(): void {
    for (const position of this.#positions.values()) position.end = undefined;
  }

  /** Moves a position that lies outside its log to the log's start, and raises the alarm. */
  relocate(position: Position, start: number, end: number): void {
    const { topic, partition, next } = position;
    if (start <= next && next <= end) return;
    const fields = { topic, partition, next, start, end };
    if (next > end) {
      this.rewinds++;
      this.#log.error(fields, 'a Kafka partition was made anew or cut short, and is read from its start');
    } else {
      this.lost += start - next;
      this.#log.error(fields, 'Kafka removed records before they were read');
    }
    this.place({ topic, partition, next: start });
  }
}
