import { randomUUID } from 'node:crypto';
import type { Opening } from '../backup.ts';
import { outboxRow, packr } from '../batch-statements.ts';
import { type Database, once } from '../database.ts';
import { readHead } from '../head.ts';
import { formatOf } from '../migrations.ts';
import { StoreError } from '../store.ts';
import { MEMBERS, OUTBOX } from '../tables.ts';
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
  if ((await formatOf(database)) === 0) throw new StoreError('data', 'that database holds no Omloop store');
  const { head, site: active } = await readHead(database);
  if ((active ?? site) === site) return { stream: head.stream, batch: head.batch, changed: false };
  if ((await new Roll(database, MEMBERS).present()).size > 0)
    throw new StoreError('data', `site ${active} still has running nodes; stop them first`);

  const stream = randomUUID();
  const batch = head.batch + 1;
  const open = await database.read<[Uint8Array]>(
    'SELECT body FROM omloop_entries WHERE map_name = ? ORDER BY entry_key',
    [opening.map],
  );
  const [[storedAt]] = await database.read<[number]>(
    'SELECT COALESCE(MAX(stored_at), 0) FROM omloop_journal',
  );
  const announced = open.map(([body], index) =>
    outboxRow('conflicts', opening.announce(packr.unpack(body), stream, index + 1), storedAt),
  );
  const handOver = `UPDATE omloop_head SET stream = ?, site = ?, holder = NULL, epoch = epoch + 1, batch = ?,
    conflicts_written = ?, conflicts_published = 0 WHERE epoch = ? AND batch = ?`;
  const write = database.write([
    { ...once(handOver, stream, site, batch, announced.length, head.epoch, head.batch), fence: true },
    once("DELETE FROM omloop_outbox WHERE channel = 'conflicts'"),
    ...database.dialect.insert(OUTBOX, announced),
    once('DELETE FROM omloop_commits'),
    once('UPDATE omloop_offsets SET next_offset = -1'),
  ]);
  await write.catch((error: StoreError) => {
    throw new StoreError(
      error.kind,
      `${error.message}. If it is still a standby, promote the database first.`,
    );
  });
  return { stream, batch, changed: true };
}
