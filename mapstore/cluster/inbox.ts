import { packr } from '../batch-statements.ts';
import { type Database, once } from '../database.ts';
import { COMMANDS } from '../tables.ts';

/** What followers leave for the leader. A letter goes in the same transaction as what the leader makes of it. */
export class Inbox {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** A command's letter comes with its first outcome, and is dropped if that id has been stored before. */
  async post(
    id: string,
    letter: object,
    command?: { readonly outcome: string; readonly storedAt: number },
  ): Promise<void> {
    const { dialect } = this.#database;
    const write = this.#database.write([
      ...dialect.insert(COMMANDS, command ? [[id, command.storedAt, command.outcome]] : []),
      once(
        `INSERT INTO omloop_inbox (id, posted, body) VALUES (?, ${dialect.now}, ?)`,
        id,
        packr.pack(letter),
      ),
    ]);
    await write.catch(async (error) => {
      const known = 'SELECT 1 FROM omloop_commands WHERE id = ?';
      if (error.kind !== 'data' || (await this.#database.read(known, [id])).length === 0) throw error;
    });
  }

  async oldest<Letter>(limit: number): Promise<[id: string, letter: Letter][]> {
    const sql = `SELECT id, body FROM omloop_inbox ORDER BY posted, id ${this.#database.dialect.limit(limit)}`;
    const rows = await this.#database.read<[string, Uint8Array]>(sql);
    return rows.map(([id, body]) => [id, packr.unpack(body)]);
  }
}
