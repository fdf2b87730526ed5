import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { onTestFinished } from 'vitest';
import { openArchive } from '../../pipelines/archive/open.ts';
import { aggregate } from '../../pipelines/report/aggregate.ts';
import { loadConfig } from '../../src/config.ts';
import { SERVE_OPTIONS } from '../../src/options.ts';
import { scratchFolder } from '../scratch.ts';

export const DAY = '2027-01-04';
export const NEXT = '2027-01-05';

export const configOf = (flags) => loadConfig(flags, SERVE_OPTIONS, {});

/** The records of one commit, from `[kind, fields]`. */
export function commit(stream, batch, when, ...contents) {
  const key = { day: when.slice(0, 10), stream, batch, time: Date.parse(`${when}Z`) / 1000, site: 'main' };
  return [...contents, ['commit']].map(([kind, fields], index) => ({ ...key, kind, index, ...fields }));
}

export const applied = (fields = {}) => ['event', { type: 'trip.delayed', status: 'applied', ...fields }];

/** An archive in the place that a service with this `data` would use. */
export async function archiveWith(...commits) {
  const data = scratchFolder();
  const place = join(data, 'omloop-archive');
  const archive = await openArchive(place, 'default');
  onTestFinished(() => archive.close());
  await archive.write(commits.flat());
  const reportsOn = (...days) => Array.fromAsync(aggregate(archive, join(place, 'default'), days));
  return { data, archive, reportsOn };
}

export function csvIn(folder, name) {
  const text = readFileSync(join(folder, `${name}.csv`), 'utf8');
  return Papa.parse(text, { header: true, skipEmptyLines: true }).data;
}

/** Each file's bytes, and when it was written. */
export function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths
    .filter((path) => statSync(path).isFile())
    .map((path) => [path, statSync(path).mtimeMs, readFileSync(path, 'latin1')]);
}
