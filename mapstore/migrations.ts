import { randomUUID } from 'node:crypto';
import type { Database, Statement } from './database.ts';
import { StoreError } from './store.ts';

const once = (sql: string): Statement => ({ sql, rows: [[]] });

/** Step n takes a store from version n to n + 1. A released step is never changed. */
const STEPS: readonly ((types: Database['types']) => Statement[])[] = [
  ({ name, integer, text, bytes }) => [
    ...[
      `CREATE TABLE omloop_head (stream ${name} NOT NULL, epoch ${integer} NOT NULL, batch ${integer} NOT NULL,
        conflicts_written ${integer} NOT NULL, dead_letters_written ${integer} NOT NULL,
        conflicts_published ${integer} NOT NULL, dead_letters_published ${integer} NOT NULL)`,
      `CREATE TABLE omloop_entries (map_name ${name} NOT NULL, entry_key ${name} NOT NULL, body ${bytes} NOT NULL,
        PRIMARY KEY (map_name, entry_key))`,
      `CREATE TABLE omloop_offsets (topic ${name} NOT NULL, part ${integer} NOT NULL,
        next_offset ${integer} NOT NULL, PRIMARY KEY (topic, part))`,
      `CREATE TABLE omloop_journal (batch ${integer} PRIMARY KEY, stored_at ${integer} NOT NULL,
        body ${bytes} NOT NULL)`,
      'CREATE INDEX omloop_journal_age ON omloop_journal (stored_at)',
      `CREATE TABLE omloop_outbox (channel ${name} NOT NULL, seq ${integer} NOT NULL,
        stored_at ${integer} NOT NULL, record_key ${name}, body ${text} NOT NULL, PRIMARY KEY (channel, seq))`,
      'CREATE INDEX omloop_outbox_age ON omloop_outbox (channel, stored_at)',
      `CREATE TABLE omloop_commands (id ${name} PRIMARY KEY, stored_at ${integer} NOT NULL,
        body ${text} NOT NULL)`,
      'CREATE INDEX omloop_commands_age ON omloop_commands (stored_at)',
    ].map(once),
    { sql: 'INSERT INTO omloop_head VALUES (?, 0, 0, 0, 0, 0, 0)', rows: [[randomUUID()]] },
  ],
];

/** Brings a store up to this version, and refuses one from a newer version untouched. */
export async function migrate(database: Database): Promise<void> {
  await database.write([
    once(`CREATE TABLE IF NOT EXISTS omloop_migrations (version ${database.types.integer} PRIMARY KEY)`),
  ]);
  const [[version]] = await database.read<[number]>(
    'SELECT COALESCE(MAX(version), 0) FROM omloop_migrations',
  );
  if (version > STEPS.length) {
    const formats = `format ${version}, and this one knows up to ${STEPS.length}`;
    throw new StoreError('data', `the store was written by a newer Omloop: it has ${formats}`);
  }
  for (let step = version; step < STEPS.length; step++) {
    const done = { sql: 'INSERT INTO omloop_migrations VALUES (?)', rows: [[step + 1]] };
    await database.write([...STEPS[step](database.types), done]);
  }
}
