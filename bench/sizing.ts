// Prints what a leader and a follower use over a national day, and what one node uses for many networks.

import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startKafka } from '../test/servers/kafka.ts';
import { startPostgres } from '../test/servers/postgres.ts';
import { writeDay } from './day.ts';
import { withEnds } from './ends.ts';
import { CACHE } from './service.ts';
import { sizeNetworks } from './sizing/networks.ts';
import { sizePair } from './sizing/pair.ts';
import type { Table } from './sizing/site.ts';
import { summary } from './statistics.ts';

const { values: options } = parseArgs({
  options: { seed: { type: 'string', default: '2' }, networks: { type: 'string', default: '10' } },
});
const networks = Number(options.networks);
if (!Number.isInteger(networks) || networks < 2) throw new Error('--networks takes a whole number from 2');

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, seed ${options.seed}`);
await withEnds(async (ends) => {
  await mkdir(CACHE, { recursive: true });
  const folder = await mkdtemp(join(CACHE, 'sizing-'));
  ends.push(() => rm(folder, { recursive: true }));
  const day = await writeDay(folder, Number(options.seed), 1);
  const { brokers, stop } = await startKafka();
  ends.push(stop);
  const postgres = await startPostgres();
  ends.push(postgres.close);

  print(await sizePair({ day, brokers, postgres }));
  print(await sizeNetworks({ day, brokers, postgres }, networks));
});

/** As Markdown. */
function print({ head, rows }: Table): void {
  const body = rows.map(([name, ...figures]) => [name, ...figures.map((figure) => summary([figure]))]);
  const lines = [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n${lines.join('\n')}`);
}
