import type { Stats } from 'node:fs';
import { basename, matchesGlob } from 'node:path';
import type { Reading } from './contracts.ts';
import { GZIP_NAME } from './file-lines.ts';
import { followNames, statsOf } from './file-names.ts';
import type { FilePositions } from './file-reader.ts';
import { followZipping } from './file-zipping.ts';

/**
 * The files to read, each with its stats if it is an ordinary one. A log is followed also when it is rotated to a name
 * that does not match, so that its last lines are read and a new file can take its name.
 */
export async function chooseFiles(
  paths: readonly string[],
  match: string | undefined,
  position: FilePositions,
  setAside: Reading['setAside'],
): Promise<Map<string, Stats | undefined>> {
  const present = await statsOf(paths);
  followNames(position, present);
  const isChosen = (path: string): boolean =>
    position.has(path) ||
    match === undefined ||
    matchesGlob(basename(path).toLowerCase(), match.toLowerCase());
  for (const path of present.keys()) if (!isChosen(path) && !GZIP_NAME.test(path)) present.delete(path);
  const copies = await followZipping(
    position,
    present,
    (fault) => isChosen(fault.origin ?? '') && setAside(fault),
  );
  return new Map(
    paths.filter((path) => isChosen(path) && !copies.has(path)).map((path) => [path, present.get(path)]),
  );
}
