import { HAZELCAST_FLAGS, runJava } from '../java.ts';

/** One member alone needs few partitions, and every query pays for each. */
const TUNING = ['-Xms1g', '-Xmx1g', '-XX:+UseParallelGC', '-Dhazelcast.partition.count=7'];

/** Runs one of this folder's programs, which embeds a member. */
export function runHazelcast<Answer>(program: string, inputs: readonly (string | number)[]): Promise<Answer> {
  return runJava('hazelcast', [...HAZELCAST_FLAGS, ...TUNING, program, ...inputs.map(String)]);
}
