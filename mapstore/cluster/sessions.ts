import { type Database, once } from '../database.ts';
import { SESSIONS } from '../tables.ts';

/** Who is signed in, so that every node knows. An id is a hash, and no secret. */
export class SessionTable {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async add(id: string, user: object, endMilliseconds: number): Promise<void> {
    const { dialect } = this.#database;
    await this.#database.write([
      once(`DELETE FROM omloop_sessions WHERE expires < ${dialect.now}`),
      ...dialect.insert(SESSIONS, [[id, Math.ceil(endMilliseconds), JSON.stringify(user)]]),
    ]);
  }

  async remove(id: string): Promise<void> {
    await this.#database.change('DELETE FROM omloop_sessions WHERE id = ?', [id]);
  }

  async all<User>(): Promise<Map<string, User>> {
    const rows = await this.#database.read<[string, string]>(
      'SELECT id, body FROM omloop_sessions ORDER BY expires',
    );
    return new Map(rows.map(([id, user]) => [id, JSON.parse(user)]));
  }
}
