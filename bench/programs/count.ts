import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { runFile } from '../../src/pipelines.ts';
import { checksumOf, type Result } from './checksum.ts';

const { job, folder, passes }: { job: string; folder: string; passes: number } = JSON.parse(process.argv[2]);
Object.assign(process.env, { JOB: job, FOLDER: folder });
const { totals } = await import('./count-pipeline.ts');

/** With the start of its threads, which are new and cold each time. */
async function pass(): Promise<Result> {
  const started = performance.now();
  await runFile(join(import.meta.dirname, 'count-pipeline.js'), { threads: availableParallelism() });
  const seconds = (performance.now() - started) / 1000;
  const all = totals.splice(0).flat();
  const checksum = checksumOf(all.map(({ start, key, value }) => [start ? `${start} ${key}` : key, value]));
  return { seconds, count: all.length, checksum };
}

for (let warmUp = 1; warmUp < passes; warmUp++) await pass();
process.stdout.write(JSON.stringify(await pass()));
