import { topicNames } from '../../pipelines/kafka/index.ts';
import { startKafka } from '../../test/servers/kafka.ts';
import type { Compare } from '../comparison.ts';
import { runCompiled } from '../compiled.ts';
import { createTopic } from '../kafka.ts';
import { runJava } from '../peers/java.ts';
import { runJet } from '../peers/jet/run.ts';
import type { Result } from '../programs/checksum.ts';

const RECORDS = 2_000_000;
/** In each process. All but the last only warm it up. */
const LOADS = 3;

/** Two topics into a map: a pipeline from Kafka to the grid, against Hazelcast Jet and an IMap. */
export const compare: Compare = async ({ runs, seed }) => {
  const { brokers, stop } = await startKafka();
  try {
    const { trainEvents, materialEvents } = topicNames('load');
    const topics = [trainEvents, materialEvents];
    await createTopic(brokers, trainEvents, 32);
    await createTopic(brokers, materialEvents, 64);
    const argumentsWith = (last: number): string[] => [brokers.join(), `${RECORDS}`, `${last}`, ...topics];
    const written = await runJava<number>('jet', ['Fill', ...argumentsWith(seed)]);
    const checked = (side: string, { seconds, count, checksum }: Result): number => {
      if (count === RECORDS && checksum === written) return seconds;
      throw new Error(`${side} loaded ${count} records with checksum ${checksum}, and not what was written`);
    };

    const turns = [];
    for (let run = 0; run < runs; run++) {
      const input = { brokers, topics, records: RECORDS, loads: LOADS };
      turns.push({
        ours: checked('Omloop', await runCompiled('load-map', input)),
        peer: checked('Jet', await runJet(['Load', ...argumentsWith(LOADS)])),
      });
    }
    const work = '2,000,000 records from 96 partitions into a map';
    return [{ row: 5, work, peer: 'Hazelcast Jet', unit: 's', better: 'lower', target: 2, turns }];
  } finally {
    await stop();
  }
};
