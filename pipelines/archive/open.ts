import { join } from 'node:path';
import type { Archive } from './archive.ts';

/** Opens a network's archive in a folder, or at a `cassandra://` URL. Its driver loads only here. */
export async function openArchive(place: string, network: string): Promise<Archive> {
  if (/^cassandra:\/\//i.test(place)) return (await import('./cassandra.ts')).openCassandra(place, network);
  return (await import('./parquet.ts')).openParquet(join(place, network));
}
