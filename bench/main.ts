import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Bench, Compare, Comparison } from './comparison.ts';
import { type Day, writeDay } from './day.ts';
import { CACHE } from './service.ts';
import { tableOf } from './table.ts';

const { values: options } = parseArgs({
  options: {
    seed: { type: 'string', default: '2' },
    runs: { type: 'string', default: '3' },
    only: { type: 'string' },
  },
});

const names = (await readdir(join(import.meta.dirname, 'rows'))).map((file) => basename(file, '.ts'));
const chosen = options.only?.split(',') ?? names;
if (!chosen.every((name) => names.includes(name))) throw new Error(`--only takes some of ${names.join(',')}`);

const results = join(CACHE, 'results');
await mkdir(results, { recursive: true });
const folder = await mkdtemp(join(CACHE, 'bench-'));
const days = new Map<string, Promise<Day>>();
function dayOf(seed: number, scale: number): Promise<Day> {
  const day = days.get(`${seed} ${scale}`) ?? writeDay(folder, seed, scale);
  days.set(`${seed} ${scale}`, day);
  return day;
}
const seed = Number(options.seed);
const bench: Bench = {
  seed,
  runs: Number(options.runs),
  folder,
  day: (scale) => dayOf(seed, scale),
  warmUp: () => dayOf(0, 0.5),
};

const comparisons: Comparison[] = [];
try {
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, seed ${seed}`);
  for (const name of chosen) {
    const started = performance.now();
    const { compare }: { compare: Compare } = await import(`./rows/${name}.ts`);
    const own = await compare(bench);
    await writeFile(join(results, `${name}.json`), JSON.stringify(own));
    comparisons.push(...own);
    console.log(`${name} took ${Math.round((performance.now() - started) / 1000)} s`);
  }
} finally {
  await rm(folder, { recursive: true });
  console.log(`\n${tableOf(comparisons)}`);
}
