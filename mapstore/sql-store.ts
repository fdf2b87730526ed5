import { setImmediate } from 'node:timers/promises';
import type { GridMap } from '../grid/map.ts';
import type { Opening } from './backup.ts';
import { batchStatements, unpackValue } from './batch-statements.ts';
import { beginStream } from './cluster/new-stream.ts';
import { type Shared, sharedTables } from './cluster/shared.ts';
import { type Database, once, type Row } from './database.ts';
import { readHead } from './head.ts';
import { History } from './history.ts';
import { fromName, toName } from './names.ts';
import {
  type Batch,
  type Channel,
  fenced,
  type Head,
  type Horizon,
  type InputOffset,
  type OutboxRecord,
  type Store,
  type StoreError,
} from './store.ts';
import { type Fork, renaming } from './terms.ts';

const PAGE_ROWS = 2000;
const TAKE_OVER_ATTEMPTS = 3;

/** Pruning takes about this many rows at a time, so that a long backlog meets no deadline and blocks no commit. */
const PRUNE_ROWS = 5000;

/** The store on any SQL database. */
export class SqlStore implements Store {
  readonly shared: Shared | undefined;
  readonly history: History;
  readonly #database: Database;

  constructor(database: Database) {
    this.shared = database.isServer ? sharedTables(database) : undefined;
    this.history = new History(database);
    this.#database = database;
  }

  /** An epoch is ours only if we saw our own step to it succeed. After any doubt we take the next. */
  async takeOver(): Promise<Head> {
    for (let attempt = 1; ; attempt++) {
      const epoch = (await this.peek()).epoch + 1;
      const step = once('UPDATE omloop_head SET epoch = ? WHERE epoch = ?', epoch, epoch - 1);
      try {
        await this.#database.write([{ ...step, fence: true }]);
      } catch (error) {
        const { kind } = error as StoreError;
        if (attempt < TAKE_OVER_ATTEMPTS && (kind === 'in-doubt' || kind === 'fenced')) continue;
        throw error;
      }
      const head = await this.peek();
      if (head.epoch !== epoch) throw fenced();
      return head;
    }
  }

  async beginStream(head: Head, opening: Opening, fork?: Fork): Promise<void> {
    // Dead letters since the fork have passed for published, where the other copy had used their numbers.
    const republish = once('UPDATE omloop_head SET dead_letters_published = 0');
    const also = fork ? [...(await renaming(this.#database, fork, head.batch)), republish] : [];
    await beginStream(this.#database, head, opening, ...also);
  }

  /** Updating the row waits for any transaction that holds it. */
  async head(): Promise<Head> {
    await this.#database.write([once('UPDATE omloop_head SET epoch = epoch')]);
    return this.peek();
  }

  async peek(): Promise<Head> {
    return (await readHead(this.#database)).head;
  }

  async *entries<Value>(map: GridMap<Value>): AsyncIterable<[string, Value][]> {
    for (let after: string[] = []; ;) {
      const rows = await this.#database.read<[string, Uint8Array]>(
        `SELECT entry_key, body FROM omloop_entries WHERE map_name = ? ${after.length > 0 ? 'AND entry_key > ?' : ''}
          ORDER BY entry_key ${this.#database.dialect.limit(PAGE_ROWS)}`,
        [map.name, ...after],
      );
      if (rows.length === 0) return;
      yield rows.map(([key, body]) => [fromName(key), unpackValue(map, body)]);
      after = [rows[rows.length - 1][0]];
    }
  }

  async offsets(): Promise<InputOffset[]> {
    const sql =
      'SELECT topic, part, next_offset, stamp, since_stamp FROM omloop_offsets ORDER BY topic, part';
    const rows = await this.#database.read<[string, number, number, number | null, number]>(sql);
    return rows.map(([topic, partition, next, stamp, sinceStamp]) => ({
      topic,
      partition,
      next,
      ...(stamp !== null && { stamp, sinceStamp }),
    }));
  }

  async commit(batch: Batch): Promise<void> {
    await this.#database.write(batchStatements(this.#database.dialect, batch, this.#database.isServer));
  }

  async outbox(channel: Channel, afterSeq: number, limit: number): Promise<OutboxRecord[]> {
    const sql = `SELECT seq, record_key, body FROM omloop_outbox WHERE channel = ? AND seq > ?
      ORDER BY seq ${this.#database.dialect.limit(limit)}`;
    const rows = await this.#database.read<[number, string | null, string]>(sql, [channel, afterSeq]);
    return rows.map(([seq, key, value]) => ({ seq, key: key && fromName(key), value }));
  }

  async command(id: string): Promise<string | undefined> {
    const sql = 'SELECT body FROM omloop_commands WHERE id = ?';
    return (await this.#database.read<[string]>(sql, [toName(id)]))[0]?.[0];
  }

  async prune({ history, deadLetters, delivered, archives }: Horizon): Promise<void> {
    // The `+ 0` keeps the planner on the index by age: nearly every row has been delivered.
    const sent = 'omloop_outbox WHERE channel = ? AND seq + 0 <= ? AND';
    const held = archives ? await this.history.cursor() : undefined;
    await this.#prune('omloop_journal WHERE batch + 0 < ? AND', [held ?? Number.MAX_SAFE_INTEGER], history);
    if (!archives) await this.history.releaseOrphans();
    await this.#prune('omloop_commands WHERE', [], history);
    await this.#prune('omloop_conflicts WHERE state = ? AND', ['closed'], history);
    await this.#prune(sent, ['conflicts', delivered.conflicts], history);
    await this.#prune(sent, ['dead-letters', delivered['dead-letters']], deadLetters);
  }

  close(): Promise<void> {
    return this.#database.close();
  }

  async #prune(from: string, values: Row, before: number): Promise<void> {
    const oldest = `SELECT stored_at FROM ${from} stored_at < ? ORDER BY stored_at`;
    const sql = `SELECT MAX(stored_at), COUNT(*) FROM (${oldest} ${this.#database.dialect.limit(PRUNE_ROWS)}) oldest`;
    for (; ; await setImmediate()) {
      const [[upTo, count]] = await this.#database.read<[number, number]>(sql, [
        ...values,
        Math.ceil(before),
      ]);
      if (count > 0)
        await this.#database.write([once(`DELETE FROM ${from} stored_at <= ?`, ...values, upTo)]);
      if (count < PRUNE_ROWS) return;
    }
  }
}
