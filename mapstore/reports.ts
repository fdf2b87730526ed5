import { isDeepStrictEqual } from 'node:util';
import { type Database, once, type Row } from './database.ts';
import { toLabel } from './names.ts';
import { StoreError } from './store.ts';
import { BY_DAY, REPORTS, type Table } from './tables.ts';

/** For each table, its rows without their `day` and `seq`. */
export type DayRows = Readonly<Record<keyof typeof BY_DAY, readonly Row[]>>;

/** The tables that reporting tools read. */
export class Reports {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The days that were over when they were reported on. */
  async daysOver(): Promise<string[]> {
    const day = this.#database.dialect.select('day', 'date');
    const sql = `SELECT ${day} FROM ${REPORTS.name} WHERE state = ? ORDER BY 1`;
    return (await this.#database.read<[string]>(sql, ['over'])).flat();
  }

  /** How many events a day's report counts. */
  async events(day: string): Promise<number> {
    const sql = `SELECT applied + superseded + rejected FROM ${BY_DAY.events.name} WHERE facet = ? AND ${this.#isOf(day)}`;
    return (await this.#database.read<[number]>(sql, ['kind'])).reduce((sum, [count]) => sum + count, 0);
  }

  /** Notes that a day has records that its report lacks. */
  async reopen(day: string): Promise<void> {
    const sql = `UPDATE ${REPORTS.name} SET state = ? WHERE ${this.#isOf(day)}`;
    await this.#database.change(sql, ['running']);
  }

  /** Puts a day's rows in place of those that it had, in one transaction. Gives false if they are the same. */
  async replace(summary: Row, dayRows: DayRows): Promise<boolean> {
    const day = String(summary[0]);
    const { dialect } = this.#database;
    const labelled = (row: Row): Row =>
      row.map((value) => (typeof value === 'string' ? toLabel(value) : value));
    const tables = new Map<Table, readonly Row[]>([[REPORTS, [summary]]]);
    for (const [name, table] of Object.entries(BY_DAY))
      tables.set(
        table,
        dayRows[name as keyof DayRows].map((row, index) => [day, index + 1, ...labelled(row)]),
      );
    if (await this.#holds(day, tables)) return false;
    const statements = [...tables].flatMap(([table, rows]) => [
      once(`DELETE FROM ${table.name} WHERE ${this.#isOf(day)}`),
      ...dialect.insert(table, rows),
    ]);
    // Of two who write a day at once, one fails on the other's row in `omloop_reports`, and succeeds once that is there.
    await this.#database
      .write(statements)
      .catch((error: StoreError) =>
        error.kind === 'data' ? this.#database.write(statements) : Promise.reject(error),
      );
    return true;
  }

  async #holds(day: string, tables: ReadonlyMap<Table, readonly Row[]>): Promise<boolean> {
    for (const [{ name, keys, columns, types }, rows] of tables) {
      const selected = columns.map((column, index) => this.#database.dialect.select(column, types[index]));
      const sql = `SELECT ${selected} FROM ${name} WHERE ${this.#isOf(day)} ORDER BY ${keys.map((_, index) => index + 1)}`;
      if (!isDeepStrictEqual(await this.#database.read(sql), rows)) return false;
    }
    return true;
  }

  /** Both servers take the standard's date literal, and no bound date that is the same for both. */
  #isOf(day: string): string {
    if (!/^\d{4}-\d\d-\d\d$/.test(day)) throw new StoreError('data', `${day} is not a date`);
    return `day = ${this.#database.isServer ? 'DATE ' : ''}'${day}'`;
  }
}
