import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { byFacets } from '../archive/duckdb-facets.ts';
import type { RecordKind } from '../archive/record.ts';
import { commitsSql, QUERIES, type Queries } from './queries.ts';
import { type DayReport, type ReportRow, SECTION_NAMES, SECTIONS, type Section } from './report.ts';
import type { Source } from './source.ts';

/** Asks DuckDB the report's queries. */
export class Counter {
  readonly #database: DuckDBInstance;
  readonly #source: Source;
  readonly #stands: string;

  /** `stands` is the condition that a record was not undone. */
  constructor(database: DuckDBInstance, source: Source, stands: string) {
    this.#database = database;
    this.#source = source;
    this.#stands = stands;
  }

  /** A minute may come more than once. */
  async commitsByMinute(day: string): Promise<[minute: number, standing: number, undone: number][]> {
    using connection = await this.#database.connect();
    const parts = this.#source(connection, day, 'commit', (records) =>
      ask(connection, commitsSql(records, this.#stands), [], ['minute', 'standing', 'undone']),
    );
    return (await Array.fromAsync(parts)).flat() as [number, number, number][];
  }

  /** DuckDB counts one kind of record while this thread reads the rows of another. */
  async sections(day: string): Promise<DayReport['rows']> {
    const rows = Object.fromEntries(SECTION_NAMES.map((section): [Section, ReportRow[]] => [section, []]));
    const kinds = Object.entries(QUERIES).map(([kind, queries]) =>
      this.#sectionsOf(day, kind as RecordKind, queries),
    );
    // A failure closes the database, which none may still be using.
    await Promise.allSettled(kinds);
    return Object.assign(rows, ...(await Promise.all(kinds)));
  }

  async #sectionsOf(
    day: string,
    kind: RecordKind,
    { figures, sections }: Queries,
  ): Promise<Partial<DayReport['rows']>> {
    using connection = await this.#database.connect();
    let isMade = false;
    await Array.fromAsync(
      this.#source(connection, day, kind, async (records) => {
        const counts = byFacets(`${records} WHERE ${this.#stands}`, figures);
        await connection.run(
          `${isMade ? 'INSERT INTO counts' : 'CREATE TEMPORARY TABLE counts AS'} FROM ${counts}`,
        );
        isMade = true;
      }),
    );
    const rows: Partial<Record<Section, ReportRow[]>> = {};
    for (const [section, sql] of isMade ? (Object.entries(sections) as [Section, string][]) : [])
      rows[section] = await ask(connection, sql, SECTIONS[section].dimensions, SECTIONS[section].measures);
    return rows;
  }
}

/** In order, with no name last. A sum has 128 bits in DuckDB, which are slow to read. */
async function ask(
  connection: DuckDBConnection,
  sql: string,
  texts: readonly string[],
  numbers: readonly string[],
): Promise<ReportRow[]> {
  const columns = [...texts, ...numbers.map((name) => `${name}::DOUBLE`)];
  const result = await connection.runAndReadAll(
    `SELECT ${columns} FROM (${sql}) answer (${[...texts, ...numbers]}) ORDER BY ALL`,
  );
  return result.getRows() as ReportRow[];
}
