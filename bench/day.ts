import { createReadStream } from 'node:fs';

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
