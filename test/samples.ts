import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, test } from 'vitest';

const folder = resolve(import.meta.dirname, '..', process.env.OMLOOP_SAMPLES || '../shared/data');

/** The path of a published file, such as `sample('gtfs', 'path-2025', 'gtfs.zip')`. */
export const sample = (...parts: string[]) => join(folder, ...parts);

/** Tests on published data, which may not be redistributed. Without it they are skipped, and fail in CI. */
export function describeSamples(name: string, tests: () => void) {
  if (existsSync(folder)) return describe(name, tests);
  const message = `no sample data in ${folder}: set OMLOOP_SAMPLES to its folder`;
  return test(name, ({ skip }) => {
    if (process.env.CI) throw new Error(message);
    console.warn(`Skipped "${name}": ${message}`);
    skip(message);
  });
}
