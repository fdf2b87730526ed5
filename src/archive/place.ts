import { join, parse } from 'node:path';
import { Refusal } from '../../domain/refusal.ts';
import { sqlitePath } from '../../mapstore/sqlite-path.ts';
import type { Archive } from '../../pipelines/archive/archive.ts';
import { openArchive } from '../../pipelines/archive/open.ts';
import { type Config, storeUrl } from '../config.ts';

/** By default it lies beside a SQLite store, so that two stores never share one. */
export function archivePlace(config: Config): string {
  const file = sqlitePath(storeUrl(config));
  if (config.archive === 'off') throw new Refusal('there is no archive: --archive is off');
  if (config.archive !== undefined) return config.archive;
  return file ? join(parse(file).dir, `${parse(file).name}-archive`) : join(config.data, 'omloop-archive');
}

export function archiveOf(config: Config): Promise<Archive> {
  return openArchive(archivePlace(config), config.network);
}
