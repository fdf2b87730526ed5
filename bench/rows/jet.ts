import { topicNames } from '../../pipelines/kafka/index.ts';
import { startKafka } from '../../test/servers/kafka.ts';
import type { Compare } from '../comparison.ts';
import { runCompiled } from '../compiled.ts';
import { createTopic } from '../kafka.ts';
import { HAZELCAST_FLAGS, runJava } from '../peers/java.ts';
import type { Load } from '../programs/load-map.ts';

const RECORDS = 2_000_000;
/** In each process. All but the last only warm it up. */
const LOADS = 3;
/** The collector with the best throughput, and a heap that never has to grow. */
const JET_FLAGS = ['-XX:+UseParallelGC', '-Xms3g', '-Xmx3g', '-Xmn2g', '-Dhazelcast.logging.type=none'];

/** Two topics into a map: our Kafka source and grid, against Hazelcast Jet and an IMap. */
export const compare: Compare = async ({ runs, seed }) => {
  const { brokers, stop } = await startKafka();
  try {
    const topicPrefix = 'load';
    const { trainEvents, materialEvents } = topicNames(topicPrefix);
    await createTopic(brokers, trainEvents, 32);
    await createTopic(brokers, materialEvents, 64);
    const java = <Answer>(command: string[], last: number): Promise<Answer> =>
      runJava('jet', [...command, brokers.join(), `${RECORDS}`, `${last}`, trainEvents, materialEvents]);
    const written = await java<number>(['Fill'], seed);
    const checked = (side: string, { seconds, count, checksum }: Load): number => {
      if (count === RECORDS && checksum === written) return seconds;
      throw new Error(`${side} loaded ${count} records with checksum ${checksum}, and not what was written`);
    };

    const turns = [];
    for (let run = 0; run < runs; run++) {
      const input = { brokers, topicPrefix, records: RECORDS, loads: LOADS };
      turns.push({
        ours: checked('Omloop', await runCompiled('load-map', input)),
        peer: checked('Jet', await java([...HAZELCAST_FLAGS, ...JET_FLAGS, 'Load'], LOADS)),
      });
    }
    const work = '2,000,000 records from 96 partitions into a map';
    return [{ row: 5, work, peer: 'Hazelcast Jet', unit: 's', better: 'lower', target: 2, turns }];
  } finally {
    await stop();
  }
};
