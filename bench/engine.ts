// Runs in a process of its own, compiled as the product is: engine.js WARM_UP_DAY DAY, each as JSON.
import { createHistogram } from 'node:perf_hooks';
import { Engine } from '../domain/engine.ts';
import { readJson } from '../pipelines/decode.ts';
import { keepHeapSmall } from '../src/heap.ts';
import { type Day, linesOf } from './day.ts';
import type { Figures } from './figures.ts';

/** From an event's JSON text to its conflicts, with a transaction for each event. Reading the file is not timed. */
async function run(day: Day): Promise<Figures> {
  const engine = new Engine({ timeZone: 'Europe/Amsterdam' });
  const started = performance.now();
  const plan = [];
  for await (const lines of linesOf(day.plan)) plan.push(...lines.flatMap((line) => readJson(line)));
  engine.apply(plan.splice(0));
  const planSeconds = (performance.now() - started) / 1000;

  const nanoseconds = createHistogram();
  let milliseconds = 0;
  let changes = 0;
  for await (const lines of linesOf(day.live)) {
    for (const line of lines) {
      const before = performance.now();
      changes += engine.apply(readJson(line)).changes.length;
      const taken = performance.now() - before;
      milliseconds += taken;
      nanoseconds.record(Math.ceil(taken * 1e6) || 1);
    }
  }
  const { rejected, waiting } = engine.report().input;
  if (rejected + waiting > 0 || changes === 0) throw new Error('the day did not run as it should');
  return {
    eventsPerSecond: (nanoseconds.count / milliseconds) * 1000,
    p50Milliseconds: nanoseconds.percentile(50) / 1e6,
    p99Milliseconds: nanoseconds.percentile(99) / 1e6,
    planSeconds,
    peakMegabytes: (process.resourceUsage().maxRSS * 1024) / 1e6,
  };
}

const [warmUp, day] = process.argv.slice(2).map((text): Day => JSON.parse(text));
keepHeapSmall();
await run(warmUp);
process.stdout.write(JSON.stringify(await run(day)));
