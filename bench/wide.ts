// Times every feature through every interface, once each, and prints one table.

import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CACHE } from './service.ts';
import { commands } from './wide/commands.ts';
import { overHttp } from './wide/http.ts';
import { type Inputs, simulatedDay } from './wide/inputs.ts';
import { overKafka } from './wide/kafka.ts';
import { type Line, tableOf } from './wide/lines.ts';
import { realtime } from './wide/realtime.ts';
import { stores } from './wide/stores.ts';

const PARTS: Record<string, (inputs: Inputs) => AsyncGenerator<Line>> = {
  commands,
  http: overHttp,
  realtime,
  stores,
  kafka: overKafka,
};

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '3' }, only: { type: 'string' } },
});
const chosen = values.only?.split(',') ?? Object.keys(PARTS);
if (!chosen.every((name) => name in PARTS)) throw new Error(`--only takes some of ${Object.keys(PARTS)}`);

await mkdir(CACHE, { recursive: true });
const folder = await mkdtemp(join(CACHE, 'wide-'));
const lines: Line[] = [];
try {
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, seed ${values.seed}`);
  const [small, national] = await Promise.all([
    simulatedDay(folder, Number(values.seed), 0.1),
    simulatedDay(folder, Number(values.seed), 1),
  ]);
  for (const name of chosen) {
    const started = performance.now();
    try {
      for await (const line of PARTS[name]({ folder, small, national })) lines.push(line);
    } catch (error) {
      console.error(`${name} failed:`, error);
      process.exitCode = 1;
    }
    console.log(`${name} took ${Math.round((performance.now() - started) / 1000)} s`);
  }
} finally {
  await rm(folder, { recursive: true });
  console.log(`\n${tableOf(lines)}`);
}
