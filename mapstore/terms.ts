import { randomUUID } from 'node:crypto';
import { type Database, type Dialect, once, type Statement } from './database.ts';
import { TERMS } from './tables.ts';

/** A run of commits by one leader. Two copies of a store share the terms that began before they parted, and no others. */
export interface StoredTerm {
  readonly id: string;
  readonly stream: string;
  /** Its first. */
  readonly batch: number;
  /** On the wall clock, in milliseconds. */
  readonly began: number;
}

/** The first of a store's commits in a stream whose numbers another copy of the store has used too. */
export type Fork = Pick<StoredTerm, 'stream' | 'batch'>;

/** Commits that belong to another stream than the one that they were written in. */
export type Renamed = [first: number, last: number, stream: string];

export function beginTerm(
  dialect: Dialect,
  { stream, batch }: Pick<StoredTerm, 'stream' | 'batch'>,
  renamedUpTo: number | null = null,
): Statement[] {
  return dialect.insert(TERMS, [[randomUUID(), stream, batch, Date.now(), renamedUpTo]]);
}

/** In order, from the store's first commit, through any restore. */
export async function readTerms(database: Database): Promise<StoredTerm[]> {
  const sql = 'SELECT id, stream, batch, began FROM omloop_terms ORDER BY batch, began';
  const rows = await database.read<[string, string, number, number]>(sql);
  return rows.map(([id, stream, batch, began]) => ({ id, stream, batch, began }));
}

export type Run = Pick<StoredTerm, 'id' | 'batch'>;

/** The same as they were committed, which no renaming changes. */
export async function readRuns(database: Database): Promise<Run[]> {
  const sql = 'SELECT id, batch FROM omloop_terms WHERE renamed_up_to IS NULL ORDER BY batch, began';
  return (await database.read<[string, number]>(sql)).map(([id, batch]) => ({ id, batch }));
}

/** Gives the commits of a fork, up to the store's last, a stream of their own. Their rows, however many, stay as they are. */
export async function renaming(database: Database, fork: Fork, lastBatch: number): Promise<Statement[]> {
  const stream = randomUUID();
  const batch = Math.min(fork.batch, lastBatch);
  const next = (await readTerms(database)).find((term) => term.batch > batch && term.stream !== fork.stream);
  return [
    once('UPDATE omloop_terms SET stream = ? WHERE stream = ? AND batch >= ?', stream, fork.stream, batch),
    ...beginTerm(database.dialect, { stream, batch }, next ? next.batch - 1 : lastBatch),
  ];
}

/** Those that end after a batch. Where they overlap, the last counts. */
export function readRenamed(database: Database, after: number): Promise<Renamed[]> {
  const sql = 'SELECT batch, renamed_up_to, stream FROM omloop_terms WHERE renamed_up_to > ? ORDER BY batch';
  return database.read<Renamed>(sql, [after]);
}
