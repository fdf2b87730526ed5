import { migrate } from './migrations.ts';
import { SqlStore } from './sql-store.ts';
import { SqliteDatabase } from './sqlite.ts';
import { type Store, StoreError } from './store.ts';

/** Opens the store that a URL names, and makes or migrates its tables. */
export async function openStore(url: string): Promise<Store> {
  const path = /^sqlite:(?:\/\/)?(.+)$/.exec(url)?.[1];
  // The URL is not repeated, as it may hold a password.
  if (!path) throw new StoreError('data', 'the store must be given as sqlite:PATH');
  const database = new SqliteDatabase(path);
  try {
    await migrate(database);
  } catch (error) {
    await database.close();
    throw error;
  }
  return new SqlStore(database);
}
