import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { DAY } from '../../domain/time.ts';
import { type FilePositions, identityOf } from './file-reader.ts';

export async function statsOf(paths: readonly string[]): Promise<Map<string, Stats>> {
  const all = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  return new Map(all.flatMap((stats, index) => (stats?.isFile() ? [[paths[index], stats]] : [])));
}

/** A file that was renamed keeps its progress. So does one that is gone, for a day, since a share may come back. */
export function followNames(position: FilePositions, present: ReadonlyMap<string, Stats>): void {
  const names = new Map(present.entries().map(([file, stats]) => [identityOf(stats), file]));
  const moved: FilePositions = new Map();
  for (const [file, { gone = { at: Date.now(), from: file }, ...progress }] of position) {
    const stats = present.get(file);
    const name = names.get(progress.identity);
    if (stats && (identityOf(stats) === progress.identity || !name)) continue;
    position.delete(file);
    if (name) moved.set(name, progress);
    else if (Date.now() - gone.at < 1000 * DAY) moved.set(progress.identity, { ...progress, gone });
  }
  for (const [file, progress] of moved) {
    const old = position.get(file);
    if (old?.identity === progress.identity) continue;
    // The file that had this name is gone, and may have been zipped.
    if (old) position.set(old.identity, { ...old, gone: { at: Date.now(), from: file } });
    position.set(file, progress);
  }
}
