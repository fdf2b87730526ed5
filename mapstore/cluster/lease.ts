import type { Database } from '../database.ts';
import { type HeadRow, readHead } from '../head.ts';

/**
 * Picks the leader. The lease is the head's row, so taking it raises the epoch that every commit is checked against.
 * It lasts while its holder is on the roll of members. No clock has to be right for that to be safe.
 */
export class Lease {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  read(): Promise<HeadRow> {
    return readHead(this.#database);
  }

  /** Takes a lease that has lapsed at this epoch, unless another is first. Only `read` tells who has it. */
  async claim(member: string, site: string, epoch: number): Promise<void> {
    const { now, evict } = this.#database.dialect;
    const lapsed = `NOT EXISTS (SELECT 1 FROM omloop_members m, omloop_head h WHERE m.id = h.holder AND m.expires > ${now})`;
    const isPresent = `EXISTS (SELECT 1 FROM omloop_members WHERE id = ? AND expires > ${now})`;
    // A leader that froze in the middle of a commit holds the row.
    if (evict) await this.#database.read(evict(lapsed));
    await this.#database.change(
      `UPDATE omloop_head SET epoch = epoch + 1, holder = ?, site = ?
        WHERE epoch = ? AND COALESCE(site, ?) = ? AND ${lapsed} AND ${isPresent}`,
      [member, site, epoch, site, site, member],
    );
  }

  async resign(member: string): Promise<void> {
    await this.#database.change('UPDATE omloop_head SET holder = NULL WHERE holder = ?', [member]);
  }
}
