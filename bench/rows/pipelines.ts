import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Compare, Comparison } from '../comparison.ts';
import { runCompiled } from '../compiled.ts';
import { runJet } from '../peers/jet/run.ts';
import type { Result } from '../programs/checksum.ts';

const MEGABYTES = 200;
/** In each process. All but the last only warm it up. */
const PASSES = 3;

const WORK = {
  words: `Word count of a ${MEGABYTES} MB folder`,
  windows: `Counts by station in tumbling windows, of a ${MEGABYTES} MB folder`,
};

/** Two batch jobs on all cores: our pipelines, against Hazelcast Jet's. */
export const compare: Compare = async (bench) => {
  const folder = join(bench.folder, 'texts');
  await runCompiled('write-texts', { folder, megabytes: MEGABYTES, seed: bench.seed });
  const comparisons: Comparison[] = [];
  for (const [job, work] of Object.entries(WORK)) {
    const turns = [];
    for (let run = 0; run < bench.runs; run++) {
      const ours = await runCompiled<Result>('count', { job, folder, passes: PASSES });
      const peer = await runJet<Result>(['Count', job, folder, `${PASSES}`]);
      if (ours.count === 0 || ours.count !== peer.count || ours.checksum !== peer.checksum)
        throw new Error(`${job}: Omloop gave ${JSON.stringify(ours)}, and Jet ${JSON.stringify(peer)}`);
      turns.push({ ours: ours.seconds, peer: peer.seconds });
    }
    comparisons.push({ row: 8, work, peer: 'Hazelcast Jet', unit: 's', better: 'lower', target: 2, turns });
  }
  await rm(folder, { recursive: true });
  return comparisons;
};
