import { randomUUID } from 'node:crypto';
import { refuseIncompatible } from './cluster/roll.ts';
import { type Database, type Dialect, once, type Statement } from './database.ts';
import { StoreError } from './store.ts';
import { HEAD, MIGRATIONS, PASSING_TABLES, TABLES, type Table } from './tables.ts';

export function createTable({ name, keys, columns, types }: Table, dialect: Dialect): string {
  const declared = columns.map((column, index) => `${column} ${dialect.types[types[index]]}`);
  return `CREATE TABLE ${name} (${declared.join(', ')}, PRIMARY KEY (${keys}))`;
}

/**
 * Step n takes a store from format n to n + 1. A released step is never changed: before a table is, give the first
 * step a copy of it. Oracle commits at each CREATE, so a step makes its tables first, and its rows last.
 */
const STEPS: readonly ((dialect: Dialect) => Statement[])[] = [
  (dialect) => [
    ...[
      ...[MIGRATIONS, ...TABLES, ...PASSING_TABLES].map((table) => createTable(table, dialect)),
      'CREATE INDEX omloop_journal_age ON omloop_journal (stored_at)',
      'CREATE INDEX omloop_outbox_age ON omloop_outbox (channel, stored_at)',
      'CREATE INDEX omloop_commands_age ON omloop_commands (stored_at)',
      'CREATE INDEX omloop_conflicts_age ON omloop_conflicts (state, stored_at)',
    ].map((sql) => once(dialect.create(sql))),
    ...dialect.insert(HEAD, [[randomUUID(), 0, 0, 0, 0, 0, 0, null, null]]),
  ],
];

export const FORMAT = STEPS.length;

/** The format of a store, or 0 where there is none. One from a newer version is refused. */
export async function formatOf(database: Database): Promise<number> {
  if ((await database.read(database.dialect.findTable(MIGRATIONS.name))).length === 0) return 0;
  const [[format]] = await database.read<[number]>('SELECT COALESCE(MAX(version), 0) FROM omloop_migrations');
  if (format > FORMAT) {
    const formats = `format ${format}, and this one knows up to ${FORMAT}`;
    throw new StoreError('data', `the store was written by a newer Omloop: it has ${formats}`);
  }
  return format;
}

/** Brings a store up to this version, unless nodes that could not share it are using it. */
export async function migrate(database: Database): Promise<void> {
  const { dialect } = database;
  const format = await formatOf(database);
  if (format > 0) await refuseIncompatible(database);
  for (let step = format; step < FORMAT; step++) {
    try {
      await database.write([...STEPS[step](dialect), ...dialect.insert(MIGRATIONS, [[step + 1]])]);
    } catch (error) {
      // Of two services that take a step at once, one fails on what the other has made.
      if ((await formatOf(database)) <= step) throw error;
    }
  }
}
