import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const BYTES = 96 * 2 ** 20;

export interface Disk {
  readonly folder: string;
  fill(): void;
  free(): void;
}

/** Mounts a small file system, which takes root. */
export async function withDisk<Result>(
  scratch: string,
  use: (disk: Disk) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(scratch, 'disk-'));
  const ballast = join(folder, 'ballast');
  // PostgreSQL runs as another user, who must reach the folder.
  chmodSync(scratch, 0o711);
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${BYTES}`, 'tmpfs', folder]);
  try {
    return await use({
      folder,
      fill: () => assert.throws(() => writeFileSync(ballast, Buffer.alloc(BYTES)), { code: 'ENOSPC' }),
      free: () => rmSync(ballast),
    });
  } finally {
    execFileSync('umount', ['--lazy', folder]);
  }
}
