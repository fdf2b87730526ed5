import { join, parse } from 'node:path';
import type { Database } from './database.ts';
import { formatOf, migrate } from './migrations.ts';
import { DEFAULT_NETWORK, ofNetwork } from './networks.ts';
import { SqlStore } from './sql-store.ts';
import { SqliteDatabase } from './sqlite.ts';
import { sqlitePath } from './sqlite-path.ts';
import { type Store, StoreError } from './store.ts';

export interface Access {
  /** Whose tables. */
  readonly network?: string;
  readonly readonly?: boolean;
  /** For a second writer, whether or not a service runs. On SQLite its transactions must take well under a second. */
  readonly beside?: boolean;
}

/** The database that a URL names, as it is. A server's driver loads only here. */
export async function openDatabase(
  url: string,
  { network = DEFAULT_NETWORK, readonly = false, beside = false }: Access = {},
): Promise<Database> {
  if (/^postgres(ql)?:\/\//i.test(url))
    return ofNetwork((await import('./postgres.ts')).openPostgres(url), network);
  if (/^oracle:\/\//i.test(url)) return ofNetwork((await import('./oracle.ts')).openOracle(url), network);
  const path = fileOf(url, network);
  // The URL is not repeated, as it may hold a password.
  if (!path)
    throw new StoreError('data', 'the store must be given as sqlite:PATH, postgres://… or oracle://…');
  return new SqliteDatabase(path, readonly ? 'reader' : beside ? 'writer' : 'owner');
}

/** The file of a store on SQLite. A file has one service, so each network has its own. */
export function fileOf(url: string, network: string): string | undefined {
  const path = sqlitePath(url);
  if (!path || network === DEFAULT_NETWORK) return path;
  const { dir, name, ext } = parse(path);
  return join(dir, `${name}-${network}${ext}`);
}

/** For reading a store that a service has made. */
export async function openStored(url: string, network?: string): Promise<Database> {
  const database = await openDatabase(url, { network, readonly: true });
  try {
    if ((await formatOf(database)) > 0) return database;
    throw new StoreError('data', 'no service has used that store: see --data, --store and --network');
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Opens the store that a URL names, and makes or migrates its tables. */
export async function openStore(url: string, network?: string): Promise<Store> {
  const database = await openDatabase(url, { network });
  try {
    await migrate(database);
  } catch (error) {
    await database.close();
    throw error;
  }
  return new SqlStore(database);
}
