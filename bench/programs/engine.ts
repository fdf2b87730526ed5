import { createHistogram } from 'node:perf_hooks';
import { Engine } from '../../domain/engine.ts';
import { CORE_RULES, kindsOf, RULES } from '../../domain/rules/index.ts';
import { readJson } from '../../pipelines/decode.ts';
import { keepHeapSmall } from '../../src/heap.ts';
import { type Day, linesOf } from '../day.ts';
import type { Figures } from '../statistics.ts';

const input: { warmUp: Day; day: Day; coreOnly?: boolean } = JSON.parse(process.argv[2]);
const off = input.coreOnly ? kindsOf(RULES).filter((kind) => !kindsOf(CORE_RULES).includes(kind)) : [];
const rules = Object.fromEntries(off.map((kind) => [kind, 'off' as const]));

/** From an event's JSON text to its conflicts, with a transaction for each event. Reading the file is not timed. */
async function run(day: Day): Promise<Figures> {
  const engine = new Engine({ timeZone: 'Europe/Amsterdam', rules });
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

keepHeapSmall();
await run(input.warmUp);
process.stdout.write(JSON.stringify(await run(input.day)));
