import type { Database } from '../database.ts';
import { StoreError } from '../store.ts';
import { MEMBERS, NODES, type Table } from '../tables.ts';

/** Raise this with the store's format, and when nodes of the last release could no longer follow or lead new ones. */
const PROTOCOL = 1;

const FORGOTTEN_AFTER_MILLISECONDS = 60_000;

/** Who is alive, by the database's clock, and what each says of itself. */
export class Roll {
  readonly #database: Database;
  readonly #table: string;

  constructor(database: Database, { name }: Table) {
    this.#database = database;
    this.#table = name;
  }

  /** Keeps a process on the roll for so long from now. */
  async renew(id: string, state: object, milliseconds: number): Promise<void> {
    const database = this.#database;
    const { now } = database.dialect;
    const text = JSON.stringify(state);
    const update = `UPDATE ${this.#table} SET expires = ${now} + ?, state = ? WHERE id = ?`;
    if ((await database.change(update, [milliseconds, text, id])) > 0) return;
    await database.change(`DELETE FROM ${this.#table} WHERE expires < ${now} - ?`, [
      FORGOTTEN_AFTER_MILLISECONDS,
    ]);
    const insert = `INSERT INTO ${this.#table} (id, expires, protocol, state) VALUES (?, ${now} + ?, ?, ?)`;
    await database.change(insert, [id, milliseconds, PROTOCOL, text]);
  }

  async leave(id: string): Promise<void> {
    await this.#database.change(`DELETE FROM ${this.#table} WHERE id = ?`, [id]);
  }

  /** By id. */
  async present<State>(): Promise<Map<string, State>> {
    const sql = `SELECT id, state FROM ${this.#table} WHERE expires > ${this.#database.dialect.now}`;
    const rows = await this.#database.read<[string, string]>(sql);
    return new Map(rows.map(([id, state]) => [id, JSON.parse(state)]));
  }
}

export async function refuseIncompatible(database: Database): Promise<void> {
  for (const { name } of [MEMBERS, NODES]) {
    const sql = `SELECT protocol FROM ${name} WHERE protocol <> ? AND expires > ${database.dialect.now}`;
    const [other] = await database.read<[number]>(sql, [PROTOCOL]);
    if (!other) continue;
    throw new StoreError(
      'data',
      `this version of Omloop cannot join the running nodes: it speaks cluster protocol ${PROTOCOL}, and they speak ${other[0]}. ` +
        'Use their version, or stop them all first',
    );
  }
}
