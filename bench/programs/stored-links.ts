import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Engine } from '../../domain/engine.ts';
import type { Event } from '../../domain/events/schemas.ts';
import { openStore } from '../../mapstore/open.ts';
import { decodeEvents } from '../../pipelines/decode.ts';
import { keepHeapSmall } from '../../src/heap.ts';
import { Loop } from '../../src/loop/loop.ts';
import type { Day } from '../day.ts';
import { linkConflicts } from '../link-day.ts';
import type { Stretch } from '../peers/postgres/run.ts';

const input: { warmUp: Day; day: Day; stretch: number; folder: string } = JSON.parse(process.argv[2]);

/** As many as a feed hands over at a time. */
const PART = 1000;

const decoded = async (path: string): Promise<Event[]> => decodeEvents(await readFile(path), 'ndjson');

/** Resolves once all are stored. Each is an input of its own, as a record from Kafka is. */
async function take(loop: Loop, topic: string, events: readonly Event[], first: number): Promise<void> {
  for (let from = 0; from < events.length; from += PART) {
    const receivedMilliseconds = performance.now();
    await loop.feed(
      events.slice(from, from + PART).map((event, index) => ({
        origin: { topic, partition: 0, offset: first + from + index },
        events: [event],
        offset: { topic, partition: 0, next: first + from + index + 1 },
        receivedMilliseconds,
      })),
    );
  }
  while (loop.queue.length > 0) await once(loop, 'commit');
}

/** The commit loop with every rule, on SQLite. The clock stops while the open conflicts are read. */
async function run(day: Day): Promise<Stretch[]> {
  const data = await mkdtemp(join(input.folder, 'stored-'));
  const store = await openStore(`sqlite:${join(data, 'omloop.db')}`);
  const engine = new Engine({ timeZone: 'Europe/Amsterdam', clock: 'events' });
  const clock = { wall: () => Date.now() / 1000, lagging: () => false };
  const loop = new Loop(engine, store, await store.takeOver(), clock);
  for (const failure of ['setback', 'fatal'] as const) {
    loop.on(failure, (error: Error) => {
      throw error;
    });
  }
  await loop.lead(loop.head);
  await take(loop, 'plan', await decoded(day.plan), 0);

  const live = await decoded(day.live);
  const taken: Stretch[] = [];
  for (let from = 0; from < live.length; from += input.stretch) {
    const events = live.slice(from, from + input.stretch);
    const started = performance.now();
    await take(loop, 'live', events, from);
    const seconds = (performance.now() - started) / 1000;
    const conflicts = linkConflicts(engine.conflicts.open.values().map(({ conflict }) => conflict));
    taken.push({ events: events.length, seconds, conflicts });
  }
  if (engine.input.rejected + engine.input.waiting > 0) throw new Error('the day did not run as it should');
  await loop.stop();
  await store.close();
  await rm(data, { recursive: true });
  return taken;
}

keepHeapSmall();
await run(input.warmUp);
process.stdout.write(JSON.stringify(await run(input.day)));
