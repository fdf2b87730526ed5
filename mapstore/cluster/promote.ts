import { holdsData, noStore, type Opening } from '../backup.ts';
import { type Database, once } from '../database.ts';
import { readHead } from '../head.ts';
import { StoreError } from '../store.ts';
import { MEMBERS } from '../tables.ts';
import { beginStream } from './new-stream.ts';
import { Roll } from './roll.ts';

export interface Promoted {
  readonly stream: string;
  readonly batch: number;
  /** False if it was that site's already. */
  readonly changed: boolean;
}

/**
 * Hands a store, on a database that was a standby, to another site. What had not replicated is lost, so it begins a
 * new stream. That site's Kafka may number its records otherwise, so the offsets give way to their stamps.
 */
export async function promote(database: Database, site: string, opening: Opening): Promise<Promoted> {
  if (!database.isServer) throw new StoreError('data', 'a second site needs PostgreSQL or Oracle');
  if (!(await holdsData(database))) throw noStore();
  const { head, site: active } = await readHead(database);
  if ((active ?? site) === site) return { stream: head.stream, batch: head.batch, changed: false };
  if ((await new Roll(database, MEMBERS).present()).size > 0)
    throw new StoreError('data', `site ${active} still has running nodes; stop them first`);

  const handOver = [
    once('UPDATE omloop_head SET site = ?', site),
    once('UPDATE omloop_offsets SET next_offset = -1'),
  ];
  const begun = await beginStream(database, head, opening, ...handOver).catch((error: StoreError) => {
    throw new StoreError(
      error.kind,
      `${error.message}. If it is still a standby, promote the database first.`,
    );
  });
  return { ...begun, changed: true };
}
