import { execFileSync } from 'node:child_process';
import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { parseArgs } from 'node:util';
import type { Event } from '../domain/events/schemas.ts';
import { simulate } from '../pipelines/simulator/simulate.ts';
import { table } from '../src/cli/terminal.ts';
import { startKafka } from '../test/servers/kafka.ts';
import type { Day } from './day.ts';
import { type Figures, summary } from './figures.ts';
import { throughKafka } from './kafka.ts';
import { CACHE } from './service.ts';

const SCALES = [1, 10];

const { values: options } = parseArgs({
  options: {
    seed: { type: 'string', default: '2' },
    runs: { type: 'string', default: '3' },
    only: { type: 'string' },
  },
});

await mkdir(CACHE, { recursive: true });
const folder = await mkdtemp(join(CACHE, 'bench-'));
try {
  console.log(
    `${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, seed ${options.seed}\n`,
  );
  const days = await Promise.all(SCALES.map((scale) => writeDay(Number(options.seed), scale)));
  if (options.only !== 'kafka') {
    const warmUp = await writeDay(0, 0.5);
    await compare('In process', days, async (day) => {
      const program = [join(CACHE, 'bench/bench/engine.js'), JSON.stringify(warmUp), JSON.stringify(day)];
      return JSON.parse(execFileSync(process.execPath, program, { encoding: 'utf8' }));
    });
  }
  if (options.only !== 'engine') {
    const kafka = await startKafka();
    await compare('Through Kafka', days, (day) => throughKafka(kafka.brokers, day, folder)).finally(
      kafka.stop,
    );
  }
} finally {
  await rm(folder, { recursive: true });
}

async function writeDay(seed: number, scale: number): Promise<Day> {
  const simulation = simulate({ seed, scale });
  const write = async (part: 'plan' | 'live'): Promise<string> => {
    const path = join(folder, `${part}-${seed}-${scale}.jsonl`);
    await pipeline(asLines(simulation[part]()), createWriteStream(path));
    return path;
  };
  return { plan: await write('plan'), live: await write('live') };
}

function* asLines(events: Iterable<Event>): Generator<string> {
  for (const event of events) yield `${JSON.stringify(event)}\n`;
}

/** The two sizes take turns, and each ratio is from one turn. */
async function compare(
  title: string,
  days: readonly Day[],
  measure: (day: Day) => Promise<Figures>,
): Promise<void> {
  const turns: [Figures, Figures][] = [];
  for (let run = 0; run < Number(options.runs); run++)
    turns.push([await measure(days[0]), await measure(days[1])]);
  const row = (name: string, read: (figures: Figures) => number): string[] => [
    name,
    summary(turns.map(([national]) => read(national))),
    summary(turns.map(([, large]) => read(large))),
    summary(turns.map(([national, large]) => read(large) / read(national))),
  ];
  const rows = [
    row('Events a second', (figures) => figures.eventsPerSecond),
    row('Cost of an event, µs', (figures) => 1e6 / figures.eventsPerSecond),
    row('p50, ms', (figures) => figures.p50Milliseconds),
    row('p99, ms', (figures) => figures.p99Milliseconds),
    row('Loading the plan, s', (figures) => figures.planSeconds),
    row('Peak memory, MB', (figures) => figures.peakMegabytes),
  ];
  console.log(table([title, 'National day', 'Ten times', 'Ratio'], rows));
}
