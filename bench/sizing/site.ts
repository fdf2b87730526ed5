import type { TestPostgres } from '../../test/servers/postgres.ts';
import type { Day } from '../day.ts';

/** What the services under measurement run on. */
export interface Site {
  readonly day: Day;
  readonly brokers: string[];
  readonly postgres: TestPostgres;
}

export interface Table {
  readonly head: readonly string[];
  readonly rows: readonly (readonly [name: string, ...figures: number[]])[];
}

/** Longer than a pool keeps a connection that it does not use. */
export const IDLE_SECONDS = 12;

/** The option for a store, as a new user by whose name the connections can be counted. */
export async function storeAs(user: string, store: string, postgres: TestPostgres): Promise<string[]> {
  const url = Object.assign(new URL(store), { username: user });
  await postgres.sql(`CREATE USER ${user} SUPERUSER PASSWORD '${url.password}'`);
  return ['--store', url.href];
}

export async function connectionsOf(user: string, postgres: TestPostgres): Promise<number> {
  const all = await postgres.sql('SELECT usename FROM pg_stat_activity');
  return all.filter(({ usename }) => usename === user).length;
}
