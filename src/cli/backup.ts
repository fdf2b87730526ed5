import type { Change } from '../../domain/conflict.ts';
import type { OpenConflict } from '../../domain/conflict-maps.ts';
import { Refusal } from '../../domain/refusal.ts';
import { backUpStore, type Opening, restoreStore } from '../../mapstore/backup.ts';
import { promote } from '../../mapstore/cluster/promote.ts';
import { openDatabase } from '../../mapstore/open.ts';
import { type Config, loadConfig, loadConfigs, storeUrl } from '../config.ts';
import { SERVE_OPTIONS, STORE_OPTIONS } from '../options.ts';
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

async function configOf(file: string, flags: Flags): Promise<Config> {
  // Errors name the file, and a URL may hold a password.
  if (file.includes('://')) throw new Refusal('the argument must be a file; a store goes after --store');
  return loadConfig(flags, STORE_OPTIONS);
}

export async function backup(file: string, flags: Flags): Promise<void> {
  const config = await configOf(file, flags);
  const { stream, batch } = await backUpStore(storeUrl(config), file, config.network);
  process.stdout.write(`Wrote ${file}: batch ${batch} of stream ${stream}\n`);
}

export async function restore(file: string, flags: Flags): Promise<void> {
  const config = await configOf(file, flags);
  const { stream, batch } = await restoreStore(storeUrl(config), file, OPENING, config.network);
  process.stdout.write(`Restored ${file}: batch ${batch}, as the new stream ${stream}\n`);
}

/** Every network, unless one is picked. Running it again only finishes what is left. */
export async function promoteSite(name: string, flags: Flags): Promise<void> {
  for (const config of await loadConfigs(
    { ...flags, site: name },
    { ...STORE_OPTIONS, site: SERVE_OPTIONS.site },
  )) {
    const { network, site } = config;
    const database = await openDatabase(storeUrl(config), { network });
    const { stream, batch, changed } = await promote(database, site, OPENING).finally(() => database.close());
    const done = changed ? `now leads from batch ${batch}, as the new stream ${stream}` : 'leads already';
    process.stdout.write(`Network ${network}: site ${site} ${done}\n`);
  }
}
