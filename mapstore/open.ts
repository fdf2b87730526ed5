import type { Database } from './database.ts';
import { migrate } from './migrations.ts';
import { SqlStore } from './sql-store.ts';
import { SqliteDatabase } from './sqlite.ts';
import { type Store, StoreError } from './store.ts';

/** The database that a URL names, as it is. A server's driver loads only here. */
export async function openDatabase(url: string, { readonly = false } = {}): Promise<Database> {
  if (/^postgres(ql)?:\/\//i.test(url)) return (await import('./postgres.ts')).openPostgres(url);
  if (/^oracle:\/\//i.test(url)) return (await import('./oracle.ts')).openOracle(url);
  const path = /^sqlite:(?:\/\/)?(.+)$/.exec(url)?.[1];
  if (path) return new SqliteDatabase(path, readonly);
  // The URL is not repeated, as it may hold a password.
  throw new StoreError('data', 'the store must be given as sqlite:PATH, postgres://… or oracle://…');
}

/** Opens the store that a URL names, and makes or migrates its tables. */
export async function openStore(url: string): Promise<Store> {
  const database = await openDatabase(url);
  try {
    await migrate(database);
  } catch (error) {
    await database.close();
    throw error;
  }
  return new SqlStore(database);
}
