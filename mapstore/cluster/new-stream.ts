import { randomUUID } from 'node:crypto';
import type { Opening } from '../backup.ts';
import { outboxRow, packr } from '../batch-statements.ts';
import { type Database, once, type Statement } from '../database.ts';
import type { Head } from '../store.ts';
import { OUTBOX } from '../tables.ts';
import { beginTerm } from '../terms.ts';

/**
 * Begins a new stream on a database that has lost its last commits, whose changes subscribers may have had. It fences
 * the leader, and fails as `fenced` itself if the store has moved on from that head.
 */
export async function beginStream(
  database: Database,
  head: Head,
  opening: Opening,
  ...also: readonly Statement[]
): Promise<Pick<Head, 'stream' | 'batch'>> {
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
  const renew = `UPDATE omloop_head SET stream = ?, holder = NULL, epoch = epoch + 1, batch = ?, conflicts_written = ?,
    conflicts_published = 0 WHERE epoch = ? AND batch = ?`;
  await database.write([
    { ...once(renew, stream, batch, announced.length, head.epoch, head.batch), fence: true },
    once("DELETE FROM omloop_outbox WHERE channel = 'conflicts'"),
    ...database.dialect.insert(OUTBOX, announced),
    once('DELETE FROM omloop_commits'),
    ...beginTerm(database.dialect, { stream, batch }),
    ...also,
  ]);
  return { stream, batch };
}
