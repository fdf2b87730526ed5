import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSheets } from '../../pipelines/sheets/plan.ts';
import { type Files, MONDAY, writeFolder } from '../gtfs/small-feed.ts';

export const ZONE = 'Europe/Amsterdam';
export const EXAMPLES = join(import.meta.dirname, '../../examples/sheets');
export const TEMPLATES = Object.fromEntries(
  readdirSync(EXAMPLES).map((name) => [name, readFileSync(join(EXAMPLES, name), 'utf8')]),
);

/** The events of some files, as they would travel. */
export async function eventsOf(files: Files, date = MONDAY) {
  const sheets = await openSheets([writeFolder(files)], { timeZone: ZONE });
  return JSON.parse(JSON.stringify([...sheets.standing, ...sheets.day(date)]));
}
