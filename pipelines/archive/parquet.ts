import { rm } from 'node:fs/promises';
import type { DuckDBConnection, DuckDBValue } from '@duckdb/node-api';
import type { Archive, Selection } from './archive.ts';
import { type DuckDb, openDuckDb } from './duckdb.ts';
import { columnOf, copyOf, copyRecords, FIELDS, recordsOfChunk } from './duckdb-records.ts';
import {
  compareKeys,
  currentFiles,
  firstMissing,
  type Key,
  list,
  overFiles,
  type ParquetFile,
  partitionOf,
  receiptOf,
  runsOf,
  scanOf,
  spanOf,
} from './parquet-files.ts';
import { ParquetFolder } from './parquet-folder.ts';
import { type ArchiveRecord, RECORD_KINDS } from './record.ts';

const BRIEF_FIELDS = FIELDS.filter((field) => field !== 'body' && field !== 'raw');

const CONDITIONS = {
  fromBatch: 'batch >= $fromBatch',
  toBatch: 'batch <= $toBatch',
  trip: 'list_contains(trips, $trip)',
  unit: 'list_contains(units, $unit)',
  conflict: 'conflict = $conflict',
};

/** Opens one network's folder. Nothing is made there until something is written. */
export async function openParquet(folder: string): Promise<Archive> {
  return new ParquetArchive(new ParquetFolder(folder), await openDuckDb({ threads: 1, spills: false }));
}

class ParquetArchive implements Archive {
  readonly #folder: ParquetFolder;
  readonly #database: DuckDb;

  constructor(folder: ParquetFolder, database: DuckDb) {
    this.#folder = folder;
    this.#database = database;
  }

  async write(records: readonly ArchiveRecord[]): Promise<void> {
    for (const [day, ofDay] of Map.groupBy(records, ({ day }) => day)) {
      // DuckDB compresses one kind while this thread hands it the next.
      const results = await Promise.allSettled(
        Array.from(
          Map.groupBy(ofDay, ({ kind }) => kind),
          ([kind, ofKind]) => this.#fill(partitionOf(this.#folder.path, day, kind), ofKind),
        ),
      );
      const failed = results.find((result) => result.status === 'rejected');
      if (failed) throw failure(`cannot write to ${this.#folder.path}`, failed.reason);
    }
  }

  async days(): Promise<string[]> {
    return this.#folder.days();
  }

  async *read(selection: Selection): AsyncIterable<ArchiveRecord[]> {
    const { day, kind, stream, fromBatch = 0, toBatch = Infinity, brief } = selection;
    const fields = brief ? BRIEF_FIELDS : FIELDS;
    using connection = await this.#database.instance.connect();
    let done: Key | undefined;
    const isWanted = ({ first, last }: ParquetFile): boolean =>
      (stream ?? first.stream) === first.stream &&
      last.batch >= fromBatch &&
      first.batch <= toBatch &&
      (!done || compareKeys(last, done) > 0);
    const nextRun = (): ParquetFile[] =>
      runsOf(currentFiles(this.#folder.path, day, kind).filter(isWanted))[0] ?? [];
    for (;;) {
      using result = await overFiles(nextRun, async (run) => {
        if (run.length === 0) return;
        const [condition, values] = conditionOf(
          selection,
          done?.stream === run[0].first.stream ? done : undefined,
        );
        const rows = await connection
          .run(`SELECT ${fields.map(columnOf)} FROM ${scanOf(run)} WHERE ${condition}`, values)
          .catch((error) => blame(connection, run, error));
        done = spanOf(run).last;
        return rows;
      });
      if (!result) return;
      for await (const chunk of result) yield recordsOfChunk(chunk, fields);
    }
  }

  async dropBefore(day: string): Promise<void> {
    for (const each of this.#folder.days()) if (each < day) await this.#folder.drop(each);
  }

  /** A damaged file keeps only its own day and kind from being merged. */
  async mergeBefore(day: string): Promise<void> {
    using connection = await this.#database.instance.connect();
    const errors: unknown[] = [];
    for (const each of this.#folder.days().filter((each) => each < day)) {
      for (const kind of RECORD_KINDS) {
        const find = (): ParquetFile[] => currentFiles(this.#folder.path, each, kind);
        const partition = partitionOf(this.#folder.path, each, kind);
        await overFiles(find, (files) => this.#merge(connection, partition, files)).catch((error) =>
          errors.push(error),
        );
      }
    }
    await this.#folder.sweep();
    if (errors.length > 0) throw errors[0];
  }

  close(): Promise<void> {
    return this.#database.close();
  }

  async #fill(partition: string, records: ArchiveRecord[]): Promise<void> {
    using connection = await this.#database.instance.connect();
    for (const ofStream of Map.groupBy(records, ({ stream }) => stream).values()) {
      for (;;) {
        const missing = firstMissing(ofStream, list(partition).current);
        if (!missing) break;
        await this.#folder.add(partition, missing, [], (path) =>
          copyRecords(connection, missing.records, path),
        );
      }
    }
    await this.#folder.sync(partition);
  }

  async #merge(connection: DuckDBConnection, partition: string, files: ParquetFile[]): Promise<void> {
    for (const run of runsOf(files).filter(({ length }) => length > 1)) {
      await this.#folder.add(partition, spanOf(run), run, (path) =>
        connection.run(copyOf(`FROM ${scanOf(run)}`, path)).catch((error) => blame(connection, run, error)),
      );
    }
    const { current, merged } = list(partition);
    if (merged.length > 0) await this.#folder.sync(partition);
    const firsts = await keysAmong(connection, current, merged);
    // A file that was away while its neighbours were merged lies within their span, and its records do not.
    const strays = merged.filter(({ first }) => !firsts.some((key) => compareKeys(key, first) === 0));
    for (const { path } of merged.filter((file) => !strays.includes(file)))
      for (const each of [receiptOf(path), path]) await rm(each, { force: true });
    if (strays.length > 0)
      throw new Error(
        `${strays[0].path} came after its neighbours were merged, and is not read: move it elsewhere`,
      );
  }
}

/** The keys in some files that may be the first of one of the others. */
async function keysAmong(
  connection: DuckDBConnection,
  files: ParquetFile[],
  others: ParquetFile[],
): Promise<Key[]> {
  if (others.length === 0) return [];
  const wanted = others.map(({ first }) => `(${first.batch}, ${first.index})`);
  const sql = `SELECT stream, batch::DOUBLE AS batch, "index"::DOUBLE AS "index" FROM ${scanOf(files)} WHERE (batch, "index") IN (${wanted})`;
  return (await connection.runAndReadAll(sql)).getRowObjects() as unknown as Key[];
}

function conditionOf(selection: Selection, after: Key | undefined): [string, Record<string, DuckDBValue>] {
  const conditions = [after ? `(batch, "index") > (${after.batch}, ${after.index})` : 'true'];
  const values: Record<string, DuckDBValue> = {};
  for (const [name, condition] of Object.entries(CONDITIONS)) {
    const value = selection[name as keyof typeof CONDITIONS];
    if (value === undefined) continue;
    conditions.push(condition);
    values[name] = value;
  }
  return [conditions.join(' AND '), values];
}

/** DuckDB does not always say which file it could not read. */
async function blame(connection: DuckDBConnection, files: ParquetFile[], error: unknown): Promise<never> {
  const everything = FIELDS.map((field) => `max(hash(${columnOf(field)}))`);
  for (const file of files) {
    await connection.run(`SELECT ${everything} FROM ${scanOf([file])}`).catch((cause) => {
      throw failure(`cannot read ${file.path}, so restore it or move it elsewhere`, cause);
    });
  }
  throw failure('the archive failed', error);
}

/** DuckDB's further lines repeat the statement. */
function failure(what: string, cause: unknown): Error {
  return new Error(`${what}: ${(cause as Error).message.split('\n')[0]}`, { cause });
}
