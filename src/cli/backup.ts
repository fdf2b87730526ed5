import { Refusal } from '../../domain/refusal.ts';
import { backUpStore, restoreStore } from '../../mapstore/backup.ts';
import { promote } from '../../mapstore/cluster/promote.ts';
import { openDatabase } from '../../mapstore/open.ts';
import { type Config, loadConfig, loadConfigs, storeUrl } from '../config.ts';
import { OPENING } from '../opening.ts';
import { SERVE_OPTIONS, STORE_OPTIONS } from '../options.ts';
import type { Flags } from './terminal.ts';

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
