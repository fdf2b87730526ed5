import type { Change } from '../../domain/conflict.ts';
import type { OpenConflict } from '../../domain/conflict-maps.ts';
import { Refusal } from '../../domain/refusal.ts';
import { backUpStore, type Opening, restoreStore } from '../../mapstore/backup.ts';
import { loadConfig, storeUrl } from '../config.ts';
import { SERVE_OPTIONS } from '../options.ts';
import type { Flags } from './terminal.ts';

/** Folding the new stream from its first change gives the open conflicts, as it does in any other. */
const OPENING: Opening = {
  map: 'conflicts',
  announce(open, stream, seq) {
    const { conflict } = open as OpenConflict;
    const change: Change = { stream, seq, change: 'opened', conflict };
    return { seq, key: conflict.id, value: JSON.stringify(change) };
  },
  renumber: (text, stream, seq) => ({
    seq,
    key: null,
    value: JSON.stringify({ ...JSON.parse(text), stream, seq }),
  }),
};

async function urlOf(file: string, flags: Flags): Promise<string> {
  // Errors name the file, and a URL may hold a password.
  if (file.includes('://')) throw new Refusal('the argument must be a file; a store goes after --store');
  return storeUrl(await loadConfig(flags, { data: SERVE_OPTIONS.data, store: SERVE_OPTIONS.store }));
}

export async function backup(file: string, flags: Flags): Promise<void> {
  const { stream, batch } = await backUpStore(await urlOf(file, flags), file);
  process.stdout.write(`Wrote ${file}: batch ${batch} of stream ${stream}\n`);
}

export async function restore(file: string, flags: Flags): Promise<void> {
  const { stream, batch } = await restoreStore(await urlOf(file, flags), file, OPENING);
  process.stdout.write(`Restored ${file}: batch ${batch}, as the new stream ${stream}\n`);
}
