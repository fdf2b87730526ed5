import { setImmediate } from 'node:timers/promises';
import type { Database } from './database.ts';
import { fromName } from './names.ts';

/** One commit, as MessagePack. */
export interface JournalRow {
  readonly batch: number;
  readonly journal: Uint8Array;
  readonly originals?: Uint8Array;
}

/** A row of `omloop_entries`, with its value as MessagePack. */
export type StoredEntry = [map: string, key: string, value: Uint8Array];

export interface Moment {
  readonly stream: string;
  readonly epoch: number;
  readonly batch: number;
  readonly seq: number;
}

const PAGE_ROWS = 2000;
const PAGE_BYTES = 2 * 2 ** 20;

/** Reads what a store has been through. All but the releases work on a database that is open only for reading. */
export class History {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The journal after a batch, in pages of a few megabytes, for as long as there is more. */
  journal(after: number): AsyncIterable<JournalRow[]> {
    return this.#pages('j.body FROM omloop_journal j', 'FROM omloop_journal j', after);
  }

  /** The same of the commits that are held for the archive, with their raw input. */
  unarchived(after = 0): AsyncIterable<JournalRow[]> {
    const from = 'FROM omloop_unarchived u JOIN omloop_journal j ON j.batch = u.batch';
    return this.#pages(`j.body, u.body ${from}`, from, after);
  }

  /** The last batch that was stored before a time on the store's clock, or 0. */
  async batchBefore(time: number): Promise<number> {
    const sql = 'SELECT COALESCE(MAX(batch), 0) FROM omloop_journal WHERE stored_at < ?';
    return (await this.#database.read<[number]>(sql, [Math.ceil(time)]))[0][0];
  }

  /** All entries as of one moment, page by page. On SQLite it needs a connection to itself. */
  async *entries(): AsyncIterable<[Moment, StoredEntry[]]> {
    let moment: Moment | undefined;
    for await (const [, rows] of this.#database.snapshot([
      'SELECT stream, epoch, batch, conflicts_written FROM omloop_head',
      'SELECT map_name, entry_key, body FROM omloop_entries',
    ])) {
      if (moment)
        yield [moment, (rows as StoredEntry[]).map(([map, key, value]) => [map, fromName(key), value])];
      else {
        const [[stream, epoch, batch, seq]] = rows as [string, number, number, number][];
        moment = { stream, epoch, batch, seq };
      }
    }
  }

  /** The first commit that is held for the archive. */
  async cursor(): Promise<number | undefined> {
    const [[first]] = await this.#database.read<[number | null]>('SELECT MIN(batch) FROM omloop_unarchived');
    return first ?? undefined;
  }

  async held(): Promise<number> {
    return (await this.#database.read<[number]>('SELECT COUNT(*) FROM omloop_unarchived'))[0][0];
  }

  /** Moves the cursor past a batch, in steps that hold up no commit for long. */
  async release(upTo: number): Promise<void> {
    const database = this.#database;
    for (; ; await setImmediate()) {
      const sizes = await this.#sizes('FROM omloop_unarchived j', 0);
      const last = Math.min(upTo, endOfPage(sizes) ?? 0);
      if ((await database.change('DELETE FROM omloop_unarchived WHERE batch <= ?', [last])) === 0) return;
    }
  }

  /** With no archive, what was held for one goes when its journal has. */
  async releaseOrphans(): Promise<void> {
    if ((await this.cursor()) === undefined) return;
    const [[first]] = await this.#database.read<[number | null]>('SELECT MIN(batch) FROM omloop_journal');
    await this.release((first ?? Number.MAX_SAFE_INTEGER) - 1);
  }

  async *#pages(bodies: string, from: string, first: number): AsyncIterable<JournalRow[]> {
    for (let after = first; ;) {
      const upTo = endOfPage(await this.#sizes(from, after));
      if (upTo === undefined) return;
      const rows = await this.#database.read<[number, Uint8Array, Uint8Array]>(
        `SELECT j.batch, ${bodies} WHERE j.batch > ? AND j.batch <= ? ORDER BY j.batch`,
        [after, upTo],
      );
      yield rows.map(([batch, journal, originals]) => ({ batch, journal, originals }));
      after = upTo;
    }
  }

  #sizes(from: string, after: number): Promise<[batch: number, bytes: number][]> {
    const limit = this.#database.dialect.limit(PAGE_ROWS);
    return this.#database.read(
      `SELECT j.batch, LENGTH(j.body) ${from} WHERE j.batch > ? ORDER BY j.batch ${limit}`,
      [after],
    );
  }
}

function endOfPage(sizes: readonly [batch: number, bytes: number][]): number | undefined {
  let total = 0;
  for (const [batch, bytes] of sizes) {
    total += bytes;
    if (total >= PAGE_BYTES) return batch;
  }
  return sizes.at(-1)?.[0];
}
