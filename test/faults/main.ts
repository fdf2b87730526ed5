import { randomInt } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { startKafka } from '../servers/kafka.ts';
import { startPostgres } from '../servers/postgres.ts';
import { copyBuild } from './build.ts';
import { catchWithout, GUARDS } from './guards.ts';
import { type Run, SCENARIOS } from './scenarios.ts';
import type { Figures } from './verdict.ts';

const TRIALS: Record<string, (run: Run) => Promise<Figures>> = { ...SCENARIOS };
for (const [name, guard] of Object.entries(GUARDS)) TRIALS[name] = (run) => catchWithout(guard, run);

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

const { seed, kills, leaderKills, rounds, only } = new Command('npm run faults --')
  .option('--seed <n>', 'of the events and the faults (default: a random one)', wholeNumber)
  .option('--kills <n>', 'on each store', wholeNumber, 200)
  .option('--leader-kills <n>', 'in a cluster', wholeNumber, 100)
  .option('--rounds <n>', 'of each outage, freeze, cut and rolling restart', wholeNumber, 3)
  .addOption(new Option('--only <name...>', 'run these alone').choices(Object.keys(TRIALS)))
  .parse()
  .opts();

// Servers and services are ended on exit.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
const scratch = mkdtempSync(join(tmpdir(), 'omloop-faults-'));
const setting = { seed: seed ?? randomInt(1, 1e6), scratch, build: copyBuild(scratch) };
console.log(`Seed ${setting.seed}`);
const names: string[] = only ?? Object.keys(TRIALS);
const brokers = names.includes('brokers') ? 2 : 1;
const [kafka, postgres] = await Promise.all([startKafka({ brokers }), startPostgres()]);
const victims = [1, 0, 1, 0].map((index) => kafka.nodes[index]);
const run: Run = {
  ...setting,
  brokers: kafka.brokers,
  postgres,
  victims,
  kills,
  leaderKills,
  rounds,
  malformed: 10_000,
};
const table: Record<string, Figures> = {};

async function attempt(name: string): Promise<void> {
  const started = performance.now();
  const row = await TRIALS[name](run).then(
    (figures) => ({ result: 'passed', ...figures }),
    (error) => {
      console.error(`${name} failed:`, error);
      process.exitCode = 1;
      return { result: 'FAILED' };
    },
  );
  table[name] = { seconds: Math.round((performance.now() - started) / 1000), ...row };
  console.log(
    `${name}: ${Object.entries(table[name])
      .map(([label, value]) => `${label} ${value}`)
      .join(', ')}`,
  );
}

// The kills leave the servers alone, so they can run side by side.
const together = names.filter((name) => name.startsWith('kills-'));
await Promise.all(together.map(attempt));
for (const name of names) if (!together.includes(name)) await attempt(name);

console.table(table, [
  'result',
  'seconds',
  'kills',
  'outages',
  'failovers',
  'records',
  'got 202',
  'changes',
  'dead letters',
]);
await Promise.all([kafka.stop(), postgres.close()]);
if (process.exitCode) console.log(`Seed ${setting.seed}. The SQLite stores are kept in ${scratch}`);
else rmSync(scratch, { recursive: true });
process.exit();
