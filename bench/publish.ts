// Puts the latest results of each row in the manual's table and chart.

import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chartOf } from './chart.ts';
import type { Comparison } from './comparison.ts';
import { CACHE } from './service.ts';
import { tableOf } from './table.ts';

const [results, docs] = [join(CACHE, 'results'), join(import.meta.dirname, '../docs')];
const files = await Promise.all(
  (await readdir(results)).map((file) => readFile(join(results, file), 'utf8')),
);
const comparisons: Comparison[] = files.flatMap((text) => JSON.parse(text));

const page = await readFile(join(docs, 'performance.md'), 'utf8');
await writeFile(
  join(docs, 'performance.md'),
  page.replace(/^\| Work(.*\n)(\|.*\n)*/m, () => `${tableOf(comparisons)}\n`),
);
await writeFile(join(docs, 'images/performance.svg'), chartOf(comparisons));
