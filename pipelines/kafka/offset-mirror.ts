import type { Cluster } from './cluster.ts';
import type { Positions } from './positions.ts';
import { byTopic } from './protocol.ts';
import type { Log } from './settings.ts';
import { type Offset, partitionName } from './topics.ts';

/** Copies the store's offsets to a consumer group that nobody joins, where lag tools find them. */
export class OffsetMirror {
  readonly #groupId: string;
  readonly #positions: Positions;
  readonly #log: Log;
  readonly #stored = new Map<string, number>();
  #lastCopy = '[]';

  constructor(groupId: string, positions: Positions, log: Log) {
    this.#groupId = groupId;
    this.#positions = positions;
    this.#log = log;
  }

  note(offsets: Offset[]): void {
    for (const offset of offsets) this.#stored.set(partitionName(offset), offset.next);
  }

  /** Never rejects. */
  async copy(cluster: Cluster): Promise<void> {
    const offsets = cluster.partitions.flatMap((partition) => {
      const stored = this.#stored.get(partitionName(partition));
      if (stored === undefined) return [];
      // Markers after the last record would show as lag that never goes.
      const { afterRecord, next } = this.#positions.of(partition);
      return { ...partition, offset: stored === afterRecord ? next : stored };
    });
    const topics = byTopic(offsets, ({ offset }) => ({ offset }));
    const copy = JSON.stringify(topics);
    if (copy === this.#lastCopy) return;
    try {
      const coordinator = await cluster.broker(await cluster.coordinator('group', this.#groupId));
      await coordinator.offsetCommit({ groupId: this.#groupId, groupGenerationId: -1, memberId: '', topics });
      this.#lastCopy = copy;
    } catch (error) {
      this.#log.debug({ error: (error as Error).message }, 'could not copy the offsets to Kafka');
    }
  }
}
