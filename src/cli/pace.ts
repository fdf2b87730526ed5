import { readFile, rename, writeFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { type Event, isDecision } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { type Seconds, toSeconds } from '../../domain/time.ts';

const STEP_MILLISECONDS = 200;
const PART_EVENTS = 500;

/** More events than a pipe and its reader hold, so that those that were on their way are written again. */
export const OVERLAP_EVENTS = 5000;

export interface Pace {
  /** Simulated seconds in a real one. */
  readonly speed: number;
  /** Events up to this time are written at once. */
  readonly from: Seconds;
  /** A file that keeps count of the events written, so that a later run goes on from there. */
  readonly bookmark?: string;
}

/** Gives events in parts, each when its time has come. A part counts as written once the next is asked for. */
export async function* paced(
  events: Iterable<Event>,
  { speed, from, bookmark }: Pace,
): AsyncGenerator<Event[]> {
  const earlier = bookmark ? await readBookmark(bookmark) : 0;
  const due: Event[] = [];
  let count = 0;
  let horizon = from;

  async function* flush(): AsyncGenerator<Event[]> {
    if (due.length === 0) return;
    yield due.splice(0);
    if (bookmark && count > earlier) await writeBookmark(bookmark, count);
  }

  for (const event of events) {
    if (count >= earlier - OVERLAP_EVENTS) {
      const at = toSeconds(event.at);
      if (count < earlier) horizon = Math.max(horizon, at);
      if (at > horizon || due.length >= PART_EVENTS) yield* flush();
      for (; at > horizon; horizon += (speed * STEP_MILLISECONDS) / 1000) await setTimeout(STEP_MILLISECONDS);
      due.push(repeatable(event, count));
    }
    count++;
  }
  yield* flush();
}

/** Only an id keeps a decision from applying twice. Other events can be repeated as they are. */
function repeatable(event: Event, count: number): Event {
  return isDecision(event) ? { id: `simulated:${event.at}:${count}`, ...event } : event;
}

async function readBookmark(path: string): Promise<number> {
  const text = await readFile(path, 'utf8').catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'ENOENT') return '0';
    throw new Refusal(`${path}: the bookmark cannot be read (${code})`);
  });
  if (!/^\d+\s*$/.test(text))
    throw new Refusal(`${path}: this is not a bookmark, which holds one whole number`);
  return Number(text);
}

async function writeBookmark(path: string, count: number): Promise<void> {
  try {
    await writeFile(`${path}.new`, `${count}\n`, { flush: true });
    await rename(`${path}.new`, path);
  } catch (error) {
    throw new Refusal(`${path}: the bookmark cannot be written (${(error as NodeJS.ErrnoException).code})`);
  }
}
