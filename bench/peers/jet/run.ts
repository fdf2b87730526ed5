import { HAZELCAST_FLAGS, runJava } from '../java.ts';

/** The collector with the best throughput, and a heap that never has to grow. */
const JET_FLAGS = ['-XX:+UseParallelGC', '-Xms3g', '-Xmx3g', '-Xmn2g', '-Dhazelcast.logging.type=none'];

/** Runs a program with an embedded member, as `[MainClass, ...arguments]`. */
export function runJet<Answer>(command: readonly string[]): Promise<Answer> {
  return runJava('jet', [...HAZELCAST_FLAGS, ...JET_FLAGS, ...command]);
}
