import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { backUpStore, restoreStore } from '../../mapstore/backup.ts';
import { packr } from '../../mapstore/batch-statements.ts';
import { openDatabase, openStore } from '../../mapstore/open.ts';
import { Reports } from '../../mapstore/reports.ts';
import {
  BY_DAY,
  COMMANDS,
  CONFLICTS,
  ENTRIES,
  JOURNAL,
  OFFSETS,
  OUTBOX,
  REPORT_TABLES,
  TERMS,
} from '../../mapstore/tables.ts';
import { scratchFolder } from '../scratch.ts';
import {
  batchAfter,
  behindTheStore,
  conflict,
  entries,
  everything,
  fullBatch,
  put,
  record,
  reportOn,
  rowsOf,
  seqs,
  startedAt,
  trips,
} from './batches.ts';

async function reportsAt(url, network?) {
  const database = await openDatabase(url, { network, beside: true });
  onTestFinished(() => database.close());
  return new Reports(database);
}

/** What every back end must do. `freshUrl` gives an empty store, which lasts until the test ends. */
export function storeContract(freshUrl: () => string | Promise<string>) {
  const started = async () => startedAt(await freshUrl());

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

  test('any key comes back as it was, also at the end of a page', async () => {
    const { store, head } = await started();
    const long = Array.from({ length: 700 }, (_, index) =>
      String.fromCodePoint(0x4e00 + ((index * index * 7919) % 20_000)),
    );
    const odd = [
      '',
      ' ',
      'a',
      'a ',
      'a\0',
      'a\0b',
      '\u0001',
      '\u0001;',
      '\ud800',
      '\ud801',
      '\uffff',
      'NULL',
      '{"\\,}',
      '?',
      long.join(''),
    ];
    const alike = Array.from({ length: 4100 }, (_, index) => `${'aA-á🚆'.slice(index % 4)}${index >> 2}`);
    const keys = [...odd, ...alike];
    const records = odd.map((key, index) => ({
      seq: 2 ** 52 + index,
      key,
      value: `"${'é'.repeat(index * 5000)}"`,
    }));
    const first = batchAfter(head, {
      changes: keys.map((key, index) => put(key, index)),
      commands: odd.map((id, index) => ({ id, outcome: `${index}` })),
      outbox: { conflicts: records, 'dead-letters': [] },
    });

    await store.commit(first);

    expect(await entries(store)).toEqual(Object.fromEntries(keys.map((key, index) => [key, index])));
    expect(await store.outbox('conflicts', 0, 100)).toEqual(records);
    for (const [index, id] of odd.entries()) expect(await store.command(id)).toBe(`${index}`);
    await store.commit(batchAfter(first.head, { changes: keys.map((key) => put(key, undefined)) }));
    expect(await entries(store)).toEqual({});
  });

  test('conflicts have columns, and closed ones are pruned however many they are', async () => {
    const { url, store, head } = await started();
    const old = Array.from({ length: 5001 }, (_, index) => conflict(`old ${index}`, { reason: 'overtaken' }));
    const first = batchAfter(head, { storedAt: 100, conflicts: [...old, conflict('a'), conflict('b')] });
    const closed = conflict('b', {
      reason: 'resolved',
      shortfall: 0.1,
      causeId: 'x\0',
      message: '€'.repeat(2000),
    });

    await store.commit(first);
    await store.commit(batchAfter(first.head, { storedAt: 300, conflicts: [conflict('b'), closed] }));
    await store.prune({ history: 200, deadLetters: 0, delivered: head.written });

    const same = [
      'turnaround',
      'major',
      '2027-01-04',
      '2027-01-04T23:37:00Z',
      'ASD',
      '3020,3023',
      'A1',
      null,
    ];
    expect(await rowsOf(url, CONFLICTS)).toEqual([
      ['a', ...same, null, 'plan', null, 'Too short', 'open', null, 100],
      ['b', ...same, 0.1, 'plan', 'x\uFFFD', '€'.repeat(1333), 'closed', 'resolved', 300],
    ]);
  });

  test('a snapshot sees no commit that comes while it is read', async () => {
    const { url, store, head } = await started();
    const first = fullBatch(head);
    await store.commit(first);
    const reader = await openDatabase(url, { readonly: true });
    onTestFinished(() => reader.close());
    const seen = [];

    for await (const [query, rows] of reader.snapshot([
      'SELECT batch FROM omloop_head',
      'SELECT batch FROM omloop_journal',
    ])) {
      if (query === 0) await store.commit(fullBatch(first.head));
      seen.push(...rows);
    }

    expect(seen).toEqual([[1], [1]]);
  });

  test("a day's report is replaced whole or not at all, beside the service, and only if it differs", async () => {
    const { url } = await started();
    const reports = await reportsAt(url);
    const seqsOf = async () => (await rowsOf(url, BY_DAY.conflicts)).map(([day, seq]) => `${day} ${seq}`);
    await reports.replace(...reportOn('2027-01-04', 1));
    await reports.replace(...reportOn('2027-01-05', 3, 'running'));
    expect(await reports.daysOver()).toEqual(['2027-01-04']);

    expect(await reports.replace(...reportOn('2027-01-05'))).toBe(true);
    expect(await reports.replace(...reportOn('2027-01-05'))).toBe(false);
    const [summary, rows] = reportOn('2027-01-05', 5, 'running');
    rows.conflicts[4] = rows.conflicts[4].with(-1, {});
    await expect(reports.replace(summary, rows)).rejects.toThrow();

    expect(await seqsOf()).toEqual(['2027-01-04 1', '2027-01-05 1', '2027-01-05 2']);
    expect(await reports.daysOver()).toEqual(['2027-01-04', '2027-01-05']);
    await reports.reopen('2027-01-04');
    expect(await reports.daysOver()).toEqual(['2027-01-05']);
  });

  test("a fork's commits are read in a stream of their own, and the store goes on in another", async () => {
    const { store, head: first } = await started();
    let head = first;
    for (const _ of [1, 2, 3]) {
      const batch = { ...fullBatch(head), journal: [{ stream: first.stream }] };
      await store.commit(batch);
      head = batch.head;
    }

    await store.beginStream(head, { map: 'conflicts' }, { stream: first.stream, batch: 2 });

    const terms = await store.history.terms();
    const streams = terms.map(({ stream }) => stream);
    const rows = (await Array.fromAsync(store.history.unarchived())).flat();
    expect([terms.map(({ batch }) => batch), new Set(streams).size]).toEqual([[1, 2, 4], 3]);
    expect(rows.map(({ journal }) => packr.unpack(journal)[0].stream)).toEqual(streams.with(2, streams[1]));
    expect(await store.head()).toMatchObject({ stream: streams[2], published: { 'dead-letters': 0 } });
  });

  test('each network has its own reports', async () => {
    const { url } = await started();
    await (await openStore(url, 'north')).close();

    await (await reportsAt(url, 'north')).replace(...reportOn('2027-01-04'));

    expect(await (await reportsAt(url, 'north')).daysOver()).toEqual(['2027-01-04']);
    expect(await (await reportsAt(url)).daysOver()).toEqual([]);
  });

  test('a backup goes into this store and out again, and a second restore is refused', async () => {
    const folder = scratchFolder();
    const [there, back, copy] = [
      join(folder, 'there'),
      join(folder, 'back'),
      `sqlite:${join(folder, 'copy')}`,
    ];
    const { url: source, store, head } = await startedAt(`sqlite:${join(folder, 'source')}`);
    const changes = Array.from({ length: 250 }, (_, index) =>
      put(`${index}`, 'x'.repeat(index * 200), trips),
    );
    await store.commit({ ...fullBatch(head), changes });
    await (await reportsAt(source)).replace(...reportOn('2027-01-04'));
    const url = await freshUrl();
    const opening = {
      map: 'units',
      announce: record,
      renumber: (value, _, seq) => ({ seq, key: null, value }),
    };

    await backUpStore(source, there);
    const { stream } = await restoreStore(url, there, opening);
    await expect(restoreStore(url, there, opening)).rejects.toThrow('already holds data');
    expect(await backUpStore(url, back)).toEqual({ stream, batch: 1 });
    await restoreStore(copy, back, opening);

    for (const table of [ENTRIES, OFFSETS, JOURNAL, TERMS, COMMANDS, CONFLICTS, ...REPORT_TABLES])
      expect(await rowsOf(copy, table)).toEqual(await rowsOf(source, table));
    expect(await rowsOf(copy, OUTBOX)).toEqual([['dead-letters', 1, 1000, null, '{"seq":1}']]);
  });
}
