import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { topicNames } from '../../../pipelines/kafka/index.ts';
import type { InputTopic } from '../../kafka.ts';
import { installJava } from '../java.ts';

/** For the least latency. A commit interval of 0 is slower. */
export const TUNED: readonly string[] = [
  'commit.interval.ms=10',
  'linger.ms=0',
  'poll.ms=5',
  'retry.backoff.ms=1',
];

export interface Instance {
  /** `leader` while it has the input, `follower` while it is ready to take that over, or else `unready`. */
  role(): Promise<string>;
  stop(): Promise<unknown>;
  /** As `kill -9`. */
  kill(): Promise<unknown>;
}

/** Starts an instance of Kafka Streams that copies the input to its topic of conflicts, which must exist. */
export async function startForward(
  { brokers, prefix }: InputTopic,
  folder: string,
  settings: readonly string[],
): Promise<Instance> {
  const { trainEvents, conflicts } = topicNames(prefix);
  const flags = [...(await installJava('streams')), '-Dorg.slf4j.simpleLogger.defaultLogLevel=error'];
  const command = [
    'Forward',
    brokers.join(),
    trainEvents,
    conflicts,
    `state.dir=${join(folder, randomUUID())}`,
  ];
  const child = spawn('java', [...flags, ...command, ...settings], { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async role() {
      child.stdin.write('?');
      const { done, value } = await answers.next();
      if (done) throw new Error('Kafka Streams has ended');
      return value;
    },
    stop() {
      child.stdin.end();
      return exited;
    },
    kill() {
      child.kill('SIGKILL');
      return exited;
    },
  };
}
