import type { DuckDBConnection } from '@duckdb/node-api';
import { HOUR } from '../../domain/time.ts';
import type { Archive } from '../archive/archive.ts';
import { openDuckDb } from '../archive/duckdb.ts';
import { byFacets } from '../archive/duckdb-facets.ts';
import type { RecordKind } from '../archive/record.ts';
import { termsIn } from '../archive/terms.ts';
import { daysOver } from './over.ts';
import { commitsSql, QUERIES } from './queries.ts';
import { type Coverage, type DayReport, type ReportRow, SECTIONS, type Section } from './report.ts';
import { RowSums } from './row-sums.ts';
import { copyingSource, filesSource, type Source } from './source.ts';
import { cutsAmong, standsSql } from './undone.ts';

/** The report on each of some days, which come in order. `folder` is where the archive's files are, if it has files. */
export async function* aggregate(
  archive: Archive,
  folder: string | undefined,
  days: readonly string[],
): AsyncIterable<DayReport> {
  await using duckDb = await openDuckDb();
  const { connection } = duckDb;
  // A file never changes, and is read more than once.
  await connection.run('SET parquet_metadata_cache = true');
  const counter = new Counter(connection, folder ? filesSource(folder) : copyingSource(connection, archive));
  const terms = await termsIn(archive);
  const stands = standsSql(cutsAmong(terms));
  const hasLater = (await archive.days()).some((day) => day > days[0]);
  const over = new Set(hasLater ? await daysOver(archive, terms) : []);
  for (const day of days) {
    const { coverage, undone } = await counter.commits(day, stands);
    const rows = await counter.sections(day, stands);
    const isEmpty = !coverage && undone === 0 && Object.values(rows).flat().length === 0;
    yield { day, state: isEmpty ? 'empty' : over.has(day) ? 'over' : 'running', coverage, undone, rows };
  }
}

/** `stands` is the condition that a record was not undone. */
class Counter {
  readonly #connection: DuckDBConnection;
  readonly #source: Source;

  constructor(connection: DuckDBConnection, source: Source) {
    this.#connection = connection;
    this.#source = source;
  }

  async commits(day: string, stands: string): Promise<{ coverage?: Coverage; undone: number }> {
    const parts = this.#source(day, 'commit', (records) =>
      this.#ask(commitsSql(records, stands), [], ['minute', 'standing', 'undone']),
    );
    const minutes = (await Array.fromAsync(parts)).flat() as number[][];
    const undone = minutes.reduce((sum, [, , count]) => sum + count, 0);
    const times = minutes.flatMap(([time, standing]) => (standing > 0 ? time : [])).sort((a, b) => a - b);
    if (times.length === 0) return { undone };
    const hours = new Set(times.map((time) => Math.floor(time / HOUR))).size;
    return { coverage: { first: times[0], last: times[times.length - 1], hours }, undone };
  }

  async sections(day: string, stands: string): Promise<DayReport['rows']> {
    const rows = {} as Record<Section, ReportRow[]>;
    for (const [kind, { figures, sections }] of Object.entries(QUERIES)) {
      const queries = Object.entries(sections) as [Section, string][];
      const sums = queries.map(([section]) => new RowSums(SECTIONS[section].dimensions.length));
      const work = async (records: string): Promise<ReportRow[][]> => {
        const counts = byFacets(`${records} WHERE ${stands}`, figures);
        await this.#connection.run(`CREATE OR REPLACE TABLE counts AS FROM ${counts}`);
        return Array.fromAsync(queries, ([section, query]) => {
          const { dimensions, measures } = SECTIONS[section];
          return this.#ask(query, dimensions, measures);
        });
      };
      for await (const answers of this.#source(day, kind as RecordKind, work))
        for (const [index, answer] of answers.entries()) sums[index].add(answer);
      for (const [index, [section]] of queries.entries()) rows[section] = sums[index].inOrder();
    }
    return rows;
  }

  /** A sum has 128 bits in DuckDB, which are slow to read. */
  async #ask(sql: string, texts: readonly string[], numbers: readonly string[]): Promise<ReportRow[]> {
    const columns = [...texts, ...numbers.map((name) => `${name}::DOUBLE`)];
    const result = await this.#connection.runAndReadAll(
      `SELECT ${columns} FROM (${sql}) answer (${[...texts, ...numbers]})`,
    );
    return result.getRows() as ReportRow[];
  }
}
