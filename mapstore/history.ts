import { setImmediate } from 'node:timers/promises';
import { packr } from './batch-statements.ts';
import type { Database } from './database.ts';
import { fromName } from './names.ts';
import { type Renamed, readRenamed, readTerms, type StoredTerm } from './terms.ts';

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
    return this.#pages(['t.body'], 'omloop_journal t', after);
  }

  /** The same of the commits that are held for the archive, with their raw input. */
  unarchived(after = 0, upTo = Infinity): AsyncIterable<JournalRow[]> {
    return this.#pages(
      ['j.body', 't.body'],
      'omloop_unarchived t JOIN omloop_journal j ON j.batch = t.batch',
      after,
      upTo,
    );
  }

  terms(): Promise<StoredTerm[]> {
    return readTerms(this.#database);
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

  /** The newest commit before the cursor. */
  async lastReleased(): Promise<JournalRow | undefined> {
    const [row] = await this.#database.read<[number, Uint8Array]>(
      'SELECT batch, body FROM omloop_journal WHERE batch = (SELECT MAX(batch) FROM omloop_journal WHERE batch < COALESCE((SELECT MIN(batch) FROM omloop_unarchived), ?))',
      [Number.MAX_SAFE_INTEGER],
    );
    return row && { batch: row[0], journal: renamedIn(await readRenamed(this.#database, 0), ...row) };
  }

  async held(): Promise<number> {
    return (await this.#database.read<[number]>('SELECT COUNT(*) FROM omloop_unarchived'))[0][0];
  }

  /**
   * Moves the cursor past a batch, in steps that hold up no commit for long, and gives how many it has let go. With a
   * `stream` it does so only in that one, since the next may give the same numbers to other commits.
   */
  async release(upTo: number, stream?: string): Promise<number> {
    const inStream = stream ? 'AND EXISTS (SELECT 1 FROM omloop_head WHERE stream = ?)' : '';
    const sql = `DELETE FROM omloop_unarchived WHERE batch <= ? ${inStream}`;
    for (let released = 0; ; await setImmediate()) {
      const last = Math.min(upTo, (await this.#endOfPage(['t.body'], 'omloop_unarchived t', 0)) ?? 0);
      const count = await this.#database.change(sql, stream ? [last, stream] : [last]);
      released += count;
      if (count === 0 || last === upTo) return released;
    }
  }

  /** With no archive, what was held for one goes when its journal has. */
  async releaseOrphans(): Promise<void> {
    if ((await this.cursor()) === undefined) return;
    const [[first]] = await this.#database.read<[number | null]>('SELECT MIN(batch) FROM omloop_journal');
    await this.release((first ?? Number.MAX_SAFE_INTEGER) - 1);
  }

  async *#pages(
    bodies: readonly string[],
    from: string,
    first: number,
    last = Infinity,
  ): AsyncIterable<JournalRow[]> {
    for (let after = first; after < last;) {
      const end = await this.#endOfPage(bodies, from, after);
      if (end === undefined) return;
      const upTo = Math.min(end, last);
      const rows = await this.#database.read<[number, Uint8Array, Uint8Array]>(
        `SELECT t.batch, ${bodies} FROM ${from} WHERE t.batch > ? AND t.batch <= ? ORDER BY t.batch`,
        [after, upTo],
      );
      const renamed = await readRenamed(this.#database, after);
      yield rows.map(([batch, body, originals]) => ({
        batch,
        journal: renamedIn(renamed, batch, body),
        originals,
      }));
      after = upTo;
    }
  }

  async #endOfPage(bodies: readonly string[], from: string, after: number): Promise<number | undefined> {
    const size = bodies.map((body) => `LENGTH(${body})`).join(' + ');
    const sizes = await this.#database.read<[batch: number, bytes: number]>(
      `SELECT t.batch, ${size} FROM ${from} WHERE t.batch > ? ORDER BY t.batch ${this.#database.dialect.limit(PAGE_ROWS)}`,
      [after],
    );
    let total = 0;
    for (const [batch, bytes] of sizes) {
      total += bytes;
      if (total >= PAGE_BYTES) return batch;
    }
    return sizes.at(-1)?.[0];
  }
}

/** A commit's journal, which names the stream that the commit now belongs to. */
function renamedIn(renamed: readonly Renamed[], batch: number, journal: Uint8Array): Uint8Array {
  const stream = renamed.findLast(([first, last]) => first <= batch && batch <= last)?.[2];
  if (stream === undefined) return journal;
  const [preamble, ...entries] = packr.unpack(journal);
  return packr.pack([{ ...preamble, stream }, ...entries]);
}
