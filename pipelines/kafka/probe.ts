import { pause } from '../pause.ts';
import { Cluster } from './cluster.ts';
import { Session } from './session.ts';
import type { KafkaSettings, Log } from './settings.ts';
import { topicNames } from './topics.ts';

const PROBE_EVERY_MS = 1000;
const SILENT_AFTER_MS = 3000;

/** Keeps asking the brokers that lead our partitions, to know whether this node could read and publish. */
export class KafkaProbe {
  readonly #session: Session;
  #answeredAt = performance.now();

  constructor(settings: KafkaSettings, log: Log) {
    const topics = Object.values(topicNames(settings.topicPrefix));
    this.#session = new Session('Kafka probe', log);
    void this.#session.run(
      () => new Cluster(settings, topics, log),
      async (cluster) => {
        for (; !cluster.signal.aborted; await pause(PROBE_EVERY_MS, cluster.signal)) {
          await cluster.refresh();
          const leaders = new Set(cluster.partitions.flatMap(({ leader }) => leader ?? []));
          await Promise.all(
            [...leaders].map(async (leader) => (await cluster.broker(leader)).metadata(topics)),
          );
          this.#answeredAt = performance.now();
          if (!this.#session.state.connected) this.#session.up();
        }
      },
    );
  }

  get reaches(): boolean {
    return performance.now() - this.#answeredAt < SILENT_AFTER_MS;
  }

  stop(): Promise<void> {
    return this.#session.stop(undefined, 0);
  }
}
