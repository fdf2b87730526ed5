import { Packr } from 'msgpackr';
import type { GridMap } from '../grid/map.ts';
import type { Database, SqlValue, Statement } from './database.ts';
import type { Batch, Channel, Head, Horizon, InputOffset, OutboxRecord, Store } from './store.ts';

const PAGE_ROWS = 2000;

/** Plain MessagePack, which any language can read. */
const packr = new Packr({ useRecords: false, int64AsType: 'number', skipValues: [undefined] });

/** The store on any SQL database. */
export class SqlStore implements Store {
  readonly #database: Database;
  readonly #upserts: Readonly<Record<'entry' | 'offset' | 'command', string>>;

  constructor(database: Database) {
    this.#database = database;
    this.#upserts = {
      entry: database.upsert('omloop_entries', ['map_name', 'entry_key'], ['body']),
      offset: database.upsert('omloop_offsets', ['topic', 'part'], ['next_offset']),
      command: database.upsert('omloop_commands', ['id'], ['stored_at', 'body']),
    };
  }

  takeOver(): Promise<Head> {
    return this.#lockHead(1);
  }

  head(): Promise<Head> {
    return this.#lockHead(0);
  }

  async *entries<Value>(map: GridMap<Value>): AsyncIterable<[string, Value][]> {
    const sql = `SELECT entry_key, body FROM omloop_entries WHERE map_name = ? AND entry_key > ?
      ORDER BY entry_key ${this.#database.limit(PAGE_ROWS)}`;
    for (let after = ''; ; ) {
      const rows = await this.#database.read<[string, Uint8Array]>(sql, [map.name, after]);
      if (rows.length === 0) return;
      yield rows.map(([key, body]) => [
        key,
        map.codec ? map.codec.decode(packr.unpack(body)) : packr.unpack(body),
      ]);
      after = rows[rows.length - 1][0];
    }
  }

  async offsets(): Promise<InputOffset[]> {
    const sql = 'SELECT topic, part, next_offset FROM omloop_offsets';
    const rows = await this.#database.read<[string, number, number]>(sql);
    return rows.map(([topic, partition, next]) => ({ topic, partition, next }));
  }

  async commit({ head, storedAt, changes, journal, offsets, outbox, commands }: Batch): Promise<void> {
    const written: SqlValue[][] = [];
    const deleted: SqlValue[][] = [];
    for (const { map, key, after } of changes) {
      if (after === undefined) deleted.push([map.name, key]);
      else written.push([map.name, key, packr.pack(map.codec ? map.codec.encode(after) : after)]);
    }
    await this.#database.write([
      advance(head),
      { sql: this.#upserts.entry, rows: written },
      { sql: 'DELETE FROM omloop_entries WHERE map_name = ? AND entry_key = ?', rows: deleted },
      {
        sql: this.#upserts.offset,
        rows: offsets.map(({ topic, partition, next }) => [topic, partition, next]),
      },
      { sql: this.#upserts.command, rows: commands.map(({ id, outcome }) => [id, storedAt, outcome]) },
      {
        sql: 'INSERT INTO omloop_journal VALUES (?, ?, ?)',
        rows: journal.length > 0 ? [[head.batch, storedAt, packr.pack(journal)]] : [],
      },
      {
        sql: 'INSERT INTO omloop_outbox VALUES (?, ?, ?, ?, ?)',
        rows: Object.entries(outbox).flatMap(([channel, records]) =>
          records.map(({ seq, key, value }) => [channel, seq, storedAt, key, value]),
        ),
      },
    ]);
  }

  async outbox(channel: Channel, afterSeq: number, limit: number): Promise<OutboxRecord[]> {
    const sql = `SELECT seq, record_key, body FROM omloop_outbox WHERE channel = ? AND seq > ?
      ORDER BY seq ${this.#database.limit(limit)}`;
    const rows = await this.#database.read<[number, string | null, string]>(sql, [channel, afterSeq]);
    return rows.map(([seq, key, value]) => ({ seq, key, value }));
  }

  async command(id: string): Promise<string | undefined> {
    const rows = await this.#database.read<[string]>('SELECT body FROM omloop_commands WHERE id = ?', [id]);
    return rows[0]?.[0];
  }

  prune({ history, deadLetters, delivered }: Horizon): Promise<void> {
    return this.#database.write([
      { sql: 'DELETE FROM omloop_journal WHERE stored_at < ?', rows: [[history]] },
      { sql: 'DELETE FROM omloop_commands WHERE stored_at < ?', rows: [[history]] },
      {
        // The `+ 0` keeps the planner on the index by age: nearly every row has been delivered.
        sql: 'DELETE FROM omloop_outbox WHERE channel = ? AND stored_at < ? AND seq + 0 <= ?',
        rows: [
          ['conflicts', history, delivered.conflicts],
          ['dead-letters', deadLetters, delivered['dead-letters']],
        ],
      },
    ]);
  }

  close(): Promise<void> {
    return this.#database.close();
  }

  /** Updating the row waits for any transaction that holds it. */
  async #lockHead(epochs: number): Promise<Head> {
    await this.#database.write([{ sql: 'UPDATE omloop_head SET epoch = epoch + ?', rows: [[epochs]] }]);
    const [[stream, epoch, batch, ...seqs]] = await this.#database.read<[string, ...number[]]>(
      `SELECT stream, epoch, batch, conflicts_written, dead_letters_written, conflicts_published,
        dead_letters_published FROM omloop_head`,
    );
    return {
      stream,
      epoch,
      batch,
      written: { conflicts: seqs[0], 'dead-letters': seqs[1] },
      published: { conflicts: seqs[2], 'dead-letters': seqs[3] },
    };
  }
}

function advance({ epoch, batch, written, published }: Head): Statement {
  const seqs = [written, published].flatMap((cursors) => [cursors.conflicts, cursors['dead-letters']]);
  return {
    sql: `UPDATE omloop_head SET batch = ?, conflicts_written = ?, dead_letters_written = ?,
      conflicts_published = ?, dead_letters_published = ? WHERE epoch = ? AND batch = ?`,
    rows: [[batch, ...seqs, epoch, batch - 1]],
    fence: true,
  };
}
