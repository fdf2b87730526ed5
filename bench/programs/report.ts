// Aggregates a day, from opening the archive to having the rows.

import { join } from 'node:path';
import { openArchive } from '../../pipelines/archive/open.ts';
import { aggregate } from '../../pipelines/report/aggregate.ts';
import { megabytesOf } from '../usage.ts';

const { place, date }: { place: string; date: string } = JSON.parse(process.argv[2]);

const started = performance.now();
const archive = await openArchive(place, 'default');
const [{ rows }] = await Array.fromAsync(aggregate(archive, join(place, 'default'), [date]));
const seconds = (performance.now() - started) / 1000;
await archive.close();
process.stdout.write(JSON.stringify({ seconds, rows, megabytes: await megabytesOf(process.pid, 'VmHWM') }));
