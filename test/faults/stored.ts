import Sqlite from 'better-sqlite3';
import { Unpackr } from 'msgpackr';
import pg from 'pg';

const unpackr = new Unpackr({ useRecords: false, int64AsType: 'number' });

/** A connection that is not the service's, to the file of a `sqlite:` URL. */
export function openSqlite(url: string): Sqlite.Database {
  return new Sqlite(url.slice('sqlite:'.length), { timeout: 60_000 });
}

/** Plain SQL through the driver, so that no reading code is shared with the product. */
export async function query(url: string, sql: string) {
  if (url.startsWith('sqlite:')) {
    const database = openSqlite(url);
    try {
      return database.prepare(sql).all();
    } finally {
      database.close();
    }
  }
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

export type Stored = Awaited<ReturnType<typeof readStore>>;

export async function readStore(url: string) {
  const outbox = async (channel: string): Promise<string[]> => {
    const rows = await query(url, `SELECT body FROM omloop_outbox WHERE channel = '${channel}' ORDER BY seq`);
    return rows.map(({ body }) => body);
  };
  const entries = await query(url, 'SELECT map_name, entry_key, body FROM omloop_entries');
  const journal = await query(url, 'SELECT body FROM omloop_journal ORDER BY batch');
  const commands = await query(url, 'SELECT id, body FROM omloop_commands');
  const conflicts = await query(url, 'SELECT *, CAST(service_date AS text) AS day FROM omloop_conflicts');
  return {
    entries: new Map(entries.map((row) => [`${row.map_name}/${row.entry_key}`, unpackr.unpack(row.body)])),
    conflictRows: new Map(
      conflicts.map(({ stored_at, service_date, due_at, ...row }) => [
        row.id,
        { ...row, due: new Date(due_at) },
      ]),
    ),
    batches: journal.length,
    /** Where each event came from, in the order in which they were applied. */
    origins: journal
      .flatMap(({ body }) => unpackr.unpack(body))
      .flatMap((step) => step.arrivals ?? [])
      .map(({ origin }) => origin),
    commands: new Map(commands.map(({ id, body }) => [id, JSON.parse(body)])),
    changes: await outbox('conflicts'),
    deadLetters: await outbox('dead-letters'),
  };
}
