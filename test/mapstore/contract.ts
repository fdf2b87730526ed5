import { expect, onTestFinished, test } from 'vitest';
import { Grid } from '../../grid/index.ts';
import { openDatabase, openStore } from '../../mapstore/open.ts';
import type { Batch, Head } from '../../mapstore/store.ts';

const grid = new Grid();
const [units, trips] = [grid.map('units')(), grid.map('trips')()];

const put = (key, after, map = units) => ({ map, key, before: undefined, after });
const record = (seq) => ({ seq, key: `key-${seq}`, value: `{"seq":${seq}}` });
const seqs = async (store, channel) => (await store.outbox(channel, 0, 100)).map(({ seq }) => seq);

function batchAfter(head: Head, parts: Partial<Batch> = {}): Batch {
  const nothing = { changes: [], journal: [], offsets: [], commands: [] };
  const outbox = { conflicts: [], 'dead-letters': [] };
  return { head: { ...head, batch: head.batch + 1 }, storedAt: 1000, outbox, ...nothing, ...parts };
}

/** The next batch, with something for every table. */
function fullBatch(head: Head, storedAt = 1000): Batch {
  const seq = head.batch + 1;
  const written = { conflicts: seq, 'dead-letters': seq };
  return batchAfter(
    { ...head, written, published: head.written },
    {
      storedAt,
      changes: [put('9547', { seq })],
      journal: [{ tick: seq }],
      offsets: [{ topic: 'trains', partition: 2, next: 2 ** 40 + seq }],
      outbox: { conflicts: [record(seq)], 'dead-letters': [{ ...record(seq), key: null }] },
      commands: [{ id: 'command', outcome: `outcome ${seq}` }],
    },
  );
}

async function entries(store, map = units) {
  const all = [];
  for await (const page of store.entries(map)) all.push(...page);
  return Object.fromEntries(all);
}

const everything = async (store) => ({
  head: await store.head(),
  units: await entries(store),
  offsets: await store.offsets(),
  conflicts: await store.outbox('conflicts', 0, 100),
  deadLetters: await store.outbox('dead-letters', 0, 100),
  command: await store.command('command'),
});

/** What every back end must do. `freshUrl` gives an empty store, which lasts until the test ends. */
export function storeContract(freshUrl: () => string | Promise<string>) {
  async function started() {
    const url = await freshUrl();
    const store = await openStore(url);
    onTestFinished(() => store.close());
    return { url, store, head: await store.takeOver() };
  }

  async function behindTheStore(url, work) {
    const database = await openDatabase(url);
    return work(database).finally(() => database.close());
  }

  test('a commit is there, whole, after the store is opened again', async () => {
    const { url, store, head } = await started();
    const batch = fullBatch(head);
    await store.commit(batch);
    await store.close();

    const again = await openStore(url);
    onTestFinished(() => again.close());
    expect(await everything(again)).toEqual({
      head: batch.head,
      units: { 9547: { seq: 1 } },
      offsets: batch.offsets,
      conflicts: batch.outbox.conflicts,
      deadLetters: batch.outbox['dead-letters'],
      command: 'outcome 1',
    });
    expect((await started()).head.stream).not.toBe(head.stream);
  });

  test('a commit that fails at its last row leaves nothing, and the next goes through', async () => {
    const { store, head } = await started();
    const first = fullBatch(head);
    await store.commit(first);
    const before = await everything(store);
    const second = fullBatch(first.head);

    const clashing = { ...second, outbox: { ...second.outbox, 'dead-letters': [record(1)] } };
    await expect(store.commit(clashing)).rejects.toMatchObject({ name: 'StoreError', kind: 'data' });

    expect(await everything(store)).toEqual(before);
    await store.commit(second);
    expect(await everything(store)).toMatchObject({ offsets: second.offsets, command: 'outcome 2' });
  });

  test('a former leader is fenced, as is a batch out of turn', async () => {
    const { store, head: former } = await started();
    const head = await store.takeOver();
    const before = await everything(store);

    for (const wrong of [former, { ...head, batch: head.batch + 1 }, { ...head, batch: head.batch - 1 }]) {
      await expect(store.commit(fullBatch(wrong))).rejects.toMatchObject({ kind: 'fenced' });
    }

    expect(await everything(store)).toEqual(before);
  });

  test('maps of many pages keep their keys and values apart', async () => {
    const { store, head } = await started();
    const many = Object.fromEntries(Array.from({ length: 4500 }, (_, index) => [`trip ${index}`, { index }]));
    const odd = { a: { text: '' }, A: { at: 2 ** 40, km: 0.1 }, "'s-Ü 🚆": { text: 'x'.repeat(100_000) } };
    const first = batchAfter(head, {
      changes: [
        ...Object.entries(many).map(([key, value]) => put(key, value, trips)),
        ...Object.entries({ ...odd, 'trip 1': {} }).map(([key, value]) => put(key, value)),
      ],
    });

    await store.commit(first);
    await store.commit(batchAfter(first.head, { changes: [put('trip 1', undefined)] }));

    expect([await entries(store, trips), await entries(store)]).toEqual([many, odd]);
  });

  test('the outbox is read in order, from any point', async () => {
    const { store, head } = await started();
    const conflicts = [11, 9, 10, 8, 12].map(record);
    await store.commit(batchAfter(head, { outbox: { conflicts, 'dead-letters': [record(9)] } }));

    expect(await store.outbox('conflicts', 8, 3)).toEqual([9, 10, 11].map(record));
  });

  test('pruning takes old history, but no fact and no record that is still to be delivered', async () => {
    let { url, store, head } = await started();
    for (const storedAt of [100, 200, 300]) {
      const batch = fullBatch(head, storedAt);
      await store.commit({ ...batch, commands: [{ id: `at ${storedAt}`, outcome: 'done' }] });
      head = batch.head;
    }

    await store.prune({ history: 250, deadLetters: 250, delivered: { conflicts: 1, 'dead-letters': 0 } });
    expect([await seqs(store, 'conflicts'), await seqs(store, 'dead-letters')].map(String)).toEqual([
      '2,3',
      '1,2,3',
    ]);
    await store.prune({ history: 250, deadLetters: 150, delivered: head.written });
    expect([await seqs(store, 'conflicts'), await seqs(store, 'dead-letters')].map(String)).toEqual([
      '3',
      '2,3',
    ]);

    expect([await store.command('at 200'), await store.command('at 300')]).toEqual([undefined, 'done']);
    expect(await entries(store)).toEqual({ 9547: { seq: 3 } });
    await store.close();
    expect(
      await behindTheStore(url, (database) => database.read('SELECT batch FROM omloop_journal')),
    ).toEqual([[3]]);
  });

  test('a store of a newer format is refused, untouched', async () => {
    const { url, store } = await started();
    await store.close();
    const read = (database) => database.read('SELECT * FROM omloop_head, omloop_migrations ORDER BY version');
    const before = await behindTheStore(url, async (database) => {
      await database.write([{ sql: 'INSERT INTO omloop_migrations VALUES (?)', rows: [[999]] }]);
      return read(database);
    });

    await expect(openStore(url)).rejects.toThrow(/written by a newer Omloop: it has format 999/);

    expect(await behindTheStore(url, read)).toEqual(before);
  });
}
