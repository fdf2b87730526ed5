import type { Archive } from './archive.ts';

export async function openParquet(_folder: string): Promise<Archive> {
  throw new Error('not built');
}
