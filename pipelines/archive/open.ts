import { join } from 'node:path';
import type { Archive } from './archive.ts';

export function isCassandra(place: string | undefined): place is `cassandra://${string}` {
  return /^cassandra:\/\//i.test(place ?? '');
}

/** Opens a network's archive in a folder, or at a `cassandra://` URL. Its driver loads only here. */
export async function openArchive(place: string, network: string): Promise<Archive> {
  if (isCassandra(place)) return (await import('./cassandra.ts')).openCassandra(place, network);
  return (await import('./parquet.ts')).openParquet(join(place, network));
}
