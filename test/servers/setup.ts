import type { TestProject } from 'vitest/node';
import { startKafka } from './kafka.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** A broker's `host:port`. */
    kafka: string;
  }
}

/** Starts one broker for all system tests, unless OMLOOP_TEST_KAFKA names one. */
export default async function setup(project: TestProject): Promise<(() => Promise<void>) | undefined> {
  const named = process.env.OMLOOP_TEST_KAFKA;
  if (named) return void project.provide('kafka', named);
  const kafka = await startKafka();
  project.provide('kafka', kafka.brokers[0]);
  return kafka.stop;
}
