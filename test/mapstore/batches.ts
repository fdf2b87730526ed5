import { onTestFinished } from 'vitest';
import { Grid } from '../../grid/index.ts';
import { openDatabase, openStore } from '../../mapstore/open.ts';
import type { Batch, Head } from '../../mapstore/store.ts';
import { BY_DAY } from '../../mapstore/tables.ts';

const grid = new Grid();
export const [units, trips] = [grid.map('units')(), grid.map('trips')()];

export const put = (key, after, map = units) => ({ map, key, before: undefined, after });
export const record = (seq) => ({ seq, key: `key-${seq}`, value: `{"seq":${seq}}` });
export const seqs = async (store, channel) => (await store.outbox(channel, 0, 100)).map(({ seq }) => seq);

export const conflict = (id, fields = {}) => ({
  id,
  kind: 'turnaround',
  severity: 'major',
  serviceDate: '2027-01-04',
  dueAt: Date.parse('2027-01-05T00:37:00+01:00') / 1000,
  station: 'ASD',
  trips: ['3020', '3023'],
  duties: ['A1'],
  units: [],
  causeKind: 'plan',
  message: 'Too short',
  ...fields,
});

export async function behindTheStore(url, work) {
  const database = await openDatabase(url);
  return work(database).finally(() => database.close());
}

/** Every column of a table, in the form that is the same on all back ends. */
export async function rowsOf(url, { name, keys, columns, types }) {
  const database = await openDatabase(url, { readonly: true });
  const selected = columns.map((column, index) => database.dialect.select(column, types[index]));
  const sql = `SELECT ${selected} FROM ${name} ORDER BY ${keys}`;
  const rows = await database.read(sql).finally(() => database.close());
  // Vitest is slow to compare bytes.
  return rows.map((row) => row.map((value) => (Buffer.isBuffer(value) ? value.toString('hex') : value)));
}

/** A store that has been taken over, until the test ends. */
export async function startedAt(url) {
  const store = await openStore(url);
  onTestFinished(() => store.close());
  return { url, store, head: await store.takeOver() };
}

export function batchAfter(head: Head, parts: Partial<Batch> = {}): Batch {
  const nothing = { changes: [], journal: [], offsets: [], commands: [] };
  const outbox = { conflicts: [], 'dead-letters': [] };
  return { head: { ...head, batch: head.batch + 1 }, storedAt: 1000, outbox, ...nothing, ...parts };
}

/** The next batch, with something for every table. */
export function fullBatch(head: Head, storedAt = 1000): Batch {
  const seq = head.batch + 1;
  const written = { conflicts: seq, 'dead-letters': seq };
  return batchAfter(
    { ...head, written, published: head.written },
    {
      beginsTerm: seq === 1,
      storedAt,
      changes: [put('9547', { seq })],
      journal: [{ tick: seq }],
      originals: [],
      offsets: [{ topic: 'trains', partition: 2, next: 2 ** 40 + seq }],
      outbox: { conflicts: [record(seq)], 'dead-letters': [{ ...record(seq), key: null }] },
      commands: [{ id: 'command', outcome: `outcome ${seq}` }],
      conflicts: [conflict('turn', { shortfall: seq + 0.5 })],
    },
  );
}

export async function entries(store, map = units) {
  const all = [];
  for await (const page of store.entries(map)) all.push(...page);
  return Object.fromEntries(all);
}

export const everything = async (store) => ({
  head: await store.head(),
  units: await entries(store),
  offsets: await store.offsets(),
  conflicts: await store.outbox('conflicts', 0, 100),
  deadLetters: await store.outbox('dead-letters', 0, 100),
  command: await store.command('command'),
});

/** A day's report, with so many rows in each table. */
export function reportOn(day, length = 2, state = 'over') {
  const rowsIn = ({ types }) =>
    Array.from({ length }, (_, row) =>
      types.slice(2).map((type) => (type === 'integer' ? 2 ** 33 + row : row === 0 ? null : `É'${row}`)),
    );
  const rows = Object.fromEntries(Object.entries(BY_DAY).map(([name, table]) => [name, rowsIn(table)]));
  return [[day, state, `${day}T03:00:00Z`, null, 21, 0], rows];
}
