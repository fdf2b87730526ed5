import type { Archive } from './archive.ts';

export async function openCassandra(_url: string, _network: string): Promise<Archive> {
  throw new Error('not built');
}
