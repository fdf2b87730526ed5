import assert from 'node:assert/strict';
import { cpSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '../..');

export interface Patch {
  /** Within dist/. */
  readonly file: string;
  readonly from: string;
  readonly to: string;
  /** How often `from` occurs, if not once. */
  readonly times?: number;
}

/** Copies the built product, so that a later build cannot disturb a run. Gives the copy's folder. */
export function copyBuild(scratch: string, source = ROOT, patch?: Patch): string {
  const folder = mkdtempSync(join(scratch, 'build-'));
  for (const name of ['dist', 'package.json'])
    cpSync(join(source, name), join(folder, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  if (patch) {
    const path = join(folder, 'dist', patch.file);
    const parts = readFileSync(path, 'utf8').split(patch.from);
    const { times = 1 } = patch;
    assert.equal(parts.length - 1, times, `${patch.file} must hold "${patch.from}" ${times} time(s)`);
    writeFileSync(path, parts.join(patch.to));
  }
  return folder;
}

export const programOf = (build: string): string => join(build, 'dist/src/cli/main.js');
