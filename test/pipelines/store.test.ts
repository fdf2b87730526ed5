import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backUpStore, restoreStore } from '../../mapstore/backup.ts';
import { readHead } from '../../mapstore/head.ts';
import { openDatabase } from '../../mapstore/open.ts';
import { Handover } from '../../pipelines/stages/handover.ts';
import { OPENING } from '../../src/opening.ts';
import { callback, from, ownEvents, sqlTable } from '../../src/pipelines.ts';
import { scratchFolder } from '../scratch.ts';
import { running, runningShuttle } from '../service/running.ts';
import { delay } from '../service/shuttle.ts';
import { given, ran, start } from './running.ts';

const storeIn = (data) => `sqlite:${join(data, 'omloop.db')}`;
const fresh = () => join(scratchFolder(), 'job');
const delays = (options) =>
  from(ownEvents(options))
    .filter(({ type }) => type === 'trip.delayed')
    .map(({ seconds }) => seconds / 60);

async function inStore(store, work) {
  const database = await openDatabase(store, { beside: true });
  return work(database).finally(() => database.close());
}
const rowsOf = (store, table) =>
  inStore(store, (database) => database.read(`SELECT * FROM omloop_pipeline_${table} ORDER BY 1`));

test("conflict changes go from a running service's journal into a table of its store", async () => {
  const service = await runningShuttle({ archive: 'off' });
  const store = storeIn(service.data);
  const pipeline = from(ownEvents({ follow: false }))
    .filter(({ kind }) => kind === 'change')
    .to(sqlTable('changes', { type: 'text' }, { station: 'text', time: 'time' }));
  await service.command([delay(10)]);

  await pipeline.run({ store, checkpoint: fresh() });

  expect(await rowsOf(store, 'changes')).toEqual([['late-turnaround', 'ASD', '2027-01-04T06:55:00Z']]);
});

test('own events are followed, and go on from the checkpoint', async () => {
  const service = await runningShuttle({ archive: 'off' });
  const options = { store: storeIn(service.data), checkpoint: fresh() };
  const first = start(delays({ pollSeconds: 0.01 }), options);
  await service.command([delay(10)]);
  await expect.poll(() => first.output, { timeout: 20_000 }).toEqual([10]);
  await first.stop();

  await service.command([delay(11)]);

  expect(await ran(delays({ follow: false }), options)).toMatchObject({ output: [11], faults: [] });
});

test('a journal that has let go of unread commits is named', async () => {
  const service = await runningShuttle({ archive: 'off' });
  const options = { store: storeIn(service.data), checkpoint: fresh() };
  await ran(delays({ follow: false }), options);
  for (const minutes of [10, 11]) await service.command([delay(minutes)]);
  await inStore(options.store, (database) =>
    database.change('DELETE FROM omloop_journal WHERE batch < (SELECT MAX(batch) FROM omloop_journal)'),
  );

  expect(await ran(delays({ follow: false }), options)).toMatchObject({
    output: [11],
    faults: [{ reason: 'the journal no longer holds them' }],
  });
});

const GAP = { reason: 'the journal no longer holds them' };
const lastBatch = async (store) => (await inStore(store, readHead)).head.batch;
const dropCommits = (store, after, upTo) =>
  inStore(store, (database) =>
    database.change('DELETE FROM omloop_journal WHERE batch > ? AND batch <= ?', [after, upTo]),
  );

/** Backs a store up, and gives the function that restores that into a new folder. */
async function backUp(data) {
  const file = join(scratchFolder(), 'backup.omloop');
  await backUpStore(storeIn(data), file);
  return async () => {
    const folder = scratchFolder();
    await restoreStore(storeIn(folder), file, OPENING);
    return folder;
  };
}

test('commits that the journal lets go of while a slow pipeline reads it are named', async () => {
  const service = await runningShuttle({ archive: 'off' });
  const [store, output, faults] = [storeIn(service.data), [], []];
  await service.command([delay(9)]);
  const slowly = async (records) => {
    if (output.push(...records) > 1) return;
    await service.command([delay(10)]);
    const lost = await lastBatch(store);
    await service.command([delay(11)]);
    await dropCommits(store, 0, lost);
  };

  await delays({ follow: false })
    .to(callback(slowly))
    .run({ store, onFault: (fault) => faults.push(fault) });

  expect([output, faults]).toMatchObject([[9, 11], [GAP]]);
});

test.each([
  ['though the first commit is still there', 1, false],
  ['and the store has a new stream', 0, true],
])('unread commits that are gone are named, %s', async (_, kept, isRestored) => {
  const service = await runningShuttle({ archive: 'off' });
  const options = { store: storeIn(service.data), checkpoint: fresh() };
  await ran(delays({ follow: false }), options);
  await service.command([delay(10)]);
  const lost = await lastBatch(options.store);
  await service.command([delay(11)]);
  await service.stop();
  await dropCommits(options.store, kept, lost);
  if (isRestored) options.store = storeIn(await (await backUp(service.data))());

  expect(await ran(delays({ follow: false }), options)).toMatchObject({ output: [11], faults: [GAP] });
});

test('when a store loses its last commits, those that take their numbers are read, through two restores', async () => {
  const service = await runningShuttle({ archive: 'off' });
  const options = { store: storeIn(service.data), checkpoint: fresh() };
  let restore = await backUp(service.data);
  for (let minutes = 1; minutes < 9; minutes++) await service.command([delay(minutes)]);
  await ran(delays({ follow: false }), options);
  for (const minutes of [20, 21]) {
    const restored = await running({ data: await restore(), archive: 'off' });
    await restored.command([delay(minutes)]);
    restore = await backUp(restored.data);
    options.store = storeIn(restored.data);
  }

  expect(await ran(delays({ follow: false }), options)).toMatchObject({ output: [20, 21], faults: [] });
});

test('a row that does not fit is set aside, and text stays text', async () => {
  const [store, reasons] = [storeIn(scratchFolder()), []];
  const odd = "'); DROP TABLE x; --";
  const rows = [
    { unit: odd, km: 1 },
    { unit: null, km: 2 },
    { unit: 'b', km: 'far' },
    { unit: 'c', km: null },
    { unit: odd, km: 3 },
  ];

  await from(given([rows]))
    .to(sqlTable('units', { unit: 'text' }, { km: 'integer' }))
    .run({ store, onFault: ({ reason }) => reasons.push(reason) });

  expect(await rowsOf(store, 'units')).toEqual([
    [odd, 3],
    ['c', null],
  ]);
  expect(reasons).toEqual(['its unit must be text of up to 255 bytes', 'its km must be a whole number']);
  expect(() => sqlTable('units; --', { unit: 'text' }, { km: 'real' })).toThrow(
    'letters, digits and underscores',
  );
});

test('a misspelt column is named, and not filled with NULL', async () => {
  const [store, reasons] = [storeIn(scratchFolder()), []];

  await from(given([[{ unit: 'a', km: 1 }]]))
    .to(sqlTable('units', { unit: 'text' }, { kms: 'integer' }))
    .run({ store, onFault: ({ reason }) => reasons.push(reason) });

  expect(await rowsOf(store, 'units')).toEqual([]);
  expect(reasons).toEqual(['it has no field kms; for an empty cell give null']);
});

test('output that is too large for one transaction is all written', async () => {
  const store = storeIn(scratchFolder());
  const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, km: id }));

  await from(given([rows]))
    .to(sqlTable('many', { id: 'integer' }, { km: 'real' }))
    .run({ store, checkpoint: fresh() });

  expect(await rowsOf(store, 'many')).toHaveLength(30_000);
});

test('a second run of the same name fences the first', async () => {
  const store = storeIn(scratchFolder());
  const run = (source) =>
    from(source)
      .to(sqlTable('units', { unit: 'text' }, { km: 'integer' }))
      .run({ store, checkpoint: fresh(), checkpointSeconds: 0 });
  const source = new Handover('given');
  const first = run(source);
  await source.give({ records: [{ unit: 'a', km: 1 }] });
  await run(given([[{ unit: 'a', km: 2 }]]));

  void source.give({ records: [{ unit: 'a', km: 3 }] });

  await expect(first).rejects.toThrow('stage "table omloop_pipeline_units" failed');
  expect(await rowsOf(store, 'units')).toEqual([['a', 2]]);
});
