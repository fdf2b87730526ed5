import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { runCompiled } from './compiled.ts';

/** The lines of a file of events, a part at a time. */
export async function* linesOf(path: string): AsyncGenerator<string[]> {
  let unfinished = '';
  for await (const chunk of createReadStream(path, 'utf8')) {
    const lines = (unfinished + chunk).split('\n');
    unfinished = lines.pop() as string;
    yield lines;
  }
}

/** A simulated day, as two files of JSON Lines. */
export interface Day {
  readonly plan: string;
  readonly live: string;
}

/** Simulates a day in a process of its own, which leaves this one's heap as it was. */
export async function writeDay(folder: string, seed: number, scale: number): Promise<Day> {
  const day = {
    plan: join(folder, `plan-${seed}-${scale}.jsonl`),
    live: join(folder, `live-${seed}-${scale}.jsonl`),
  };
  await runCompiled('write-day', { day, seed, scale });
  return day;
}
