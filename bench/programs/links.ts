import { Engine } from '../../domain/engine.ts';
import { readJson } from '../../pipelines/decode.ts';
import { type Day, linesOf } from '../day.ts';
import { linkConflicts } from '../link-day.ts';

const input: { warmUp: Day; day: Day; events: number; stretch: number } = JSON.parse(process.argv[2]);

async function decoded(path: string): Promise<ReturnType<typeof readJson>> {
  const events = [];
  for await (const lines of linesOf(path)) events.push(...lines.flatMap((line) => readJson(line)));
  return events;
}

/** Every rule, and a transaction for each event. The clock stops while the open conflicts are read. */
async function run(day: Day, events: number): Promise<unknown> {
  const engine = new Engine({ timeZone: 'Europe/Amsterdam' });
  engine.apply(await decoded(day.plan));
  const live = (await decoded(day.live)).slice(0, events);
  const answer: string[][] = [];
  let milliseconds = 0;
  for (let from = 0; from < live.length; from += input.stretch) {
    const stretch = live.slice(from, from + input.stretch);
    const started = performance.now();
    for (const event of stretch) engine.submit([{ event }]);
    milliseconds += performance.now() - started;
    answer.push(linkConflicts(engine.conflicts.open.values().map(({ conflict }) => conflict)));
  }
  if (engine.input.rejected + engine.input.waiting > 0) throw new Error('the day did not run as it should');
  return { eventsPerSecond: (live.length / milliseconds) * 1000, answer };
}

await run(input.warmUp, Infinity);
process.stdout.write(JSON.stringify(await run(input.day, input.events)));
