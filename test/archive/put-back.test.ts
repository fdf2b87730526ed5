import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callback, from, ownEvents } from '../../src/pipelines.ts';
import { reportByHand } from '../../src/report/by-hand.ts';
import { recording, replayed } from '../replay/recording.ts';
import { configOf } from '../report/archived.ts';
import { scratchFolder } from '../scratch.ts';
import { eventually } from '../servers/witness.ts';
import { running } from '../service/running.ts';
import { at, DATE, delay, shuttle } from '../service/shuttle.ts';
import { archiveAt, caughtUp, everyRecord } from './served.ts';

const streamOf = async (service) => (await service.get('/api/conflicts')).stream;

function copyOf(data) {
  const copy = scratchFolder();
  cpSync(data, copy, { recursive: true });
  return copy;
}

/** A store that went on after a copy was made of it, with all that it did in its archive. */
async function outrun() {
  const archive = join(scratchFolder(), 'archive');
  const first = await recording({ archive });
  await first.command(shuttle());
  const stream = await streamOf(first);
  await first.stop();
  const copy = copyOf(first.data);
  const later = await recording({ archive, data: first.data });
  for (const minutes of [10, 11, 12]) await later.command(delay(minutes));
  await later.archive();
  await later.stop();
  return { archive, copy, stream, original: first.data };
}

const delaysIn = async (place) =>
  (await everyRecord(await archiveAt(place), 'event'))
    .filter(({ type }) => type === 'trip.delayed')
    .map(({ seconds }) => seconds / 60)
    .sort((a, b) => a - b);

async function reported(data, archive) {
  const { totals } = await reportByHand(await configOf({ data, archive }), [DATE], scratchFolder());
  return { applied: totals.of('events').applied, undone: totals.days[0].undone };
}

test('a copy that is put back begins a new stream, and loses nothing that it did while the archive was down', async () => {
  const { archive, copy, stream } = await outrun();
  const blind = await running({ archive, data: copy });
  await blind.command(delay(20, { at: at('07:56') }));
  await blind.stop();
  await expect(reported(copy, archive)).rejects.toThrow('older copy');

  const service = await running({ archive, data: copy, archiveEvery: 0.1 });
  await eventually(async () => expect(await streamOf(service)).not.toBe(stream));
  await caughtUp(service);
  await service.command(delay(21, { at: at('07:58') }));
  await caughtUp(service);

  expect(await delaysIn(archive)).toEqual([10, 11, 12, 20, 21]);
  expect(await reported(copy, archive)).toEqual({ applied: 9, undone: 4 });
  expect(await (await service.listen('after=0')).heard()).toEqual(['opened 1', 'updated 2']);
  const { json } = await replayed({ data: copy, archive, at: at('07:57'), json: true });
  expect(json.conflicts).toMatchObject([{ shortfall: 16 * 60 }]);
  expect(await replayed({ data: copy, archive, date: DATE, verify: true })).toMatchObject({ stderr: '' });
});

test('the newer file can be put back in turn, though the older one has written to its stream', async () => {
  const archive = join(scratchFolder(), 'archive');
  const first = await running({ archive });
  await first.command(shuttle());
  const copy = copyOf(first.data);
  await first.command(delay(10));
  await first.stop();
  const older = await recording({ archive, data: copy });
  await older.command(delay(20));
  await older.archive();
  await older.stop();

  await caughtUp(await running({ archive, data: first.data, archiveEvery: 0.1 }));

  expect(await delaysIn(archive)).toEqual([10, 20]);
  expect(await reported(first.data, archive)).toEqual({ applied: 8, undone: 2 });
});

test('what a round that was cut short has left is not taken for the copy’s', async () => {
  const { archive, copy } = await outrun();
  for (const kind of ['commit', 'term'])
    rmSync(join(archive, 'default', `day=${DATE}`, `kind=${kind}`), { recursive: true, force: true });
  const blind = await running({ archive, data: copy });
  await blind.command(delay(20));
  await blind.stop();

  await caughtUp(await running({ archive, data: copy, archiveEvery: 0.1 }));

  expect(await delaysIn(archive)).toEqual([10, 11, 12, 20]);
});

test('a restart keeps the stream', async () => {
  const { archive, original, stream } = await outrun();
  const service = await running({ archive, data: original, archiveEvery: 0.1 });
  await caughtUp(service);
  expect([await streamOf(service), await reported(original, archive)]).toEqual([
    stream,
    { applied: 10, undone: 0 },
  ]);
});

test('a pipeline reads the copy’s commits once, though they are given another stream', async () => {
  const { archive, copy, original } = await outrun();
  const checkpoint = join(scratchFolder(), 'checkpoint');
  async function read(data) {
    const minutes = [];
    await from(ownEvents({ follow: false }))
      .filter(({ type }) => type === 'trip.delayed')
      .to(callback((records) => minutes.push(...records.map(({ seconds }) => seconds / 60))))
      .run({ store: `sqlite:${join(data, 'omloop.db')}`, checkpoint });
    return minutes;
  }
  expect(await read(original)).toEqual([10, 11, 12]);
  const blind = await running({ archive, data: copy });
  await blind.command(delay(20));
  await blind.stop();
  expect(await read(copy)).toEqual([20]);

  const service = await running({ archive, data: copy, archiveEvery: 0.1 });
  await caughtUp(service);
  await service.command(delay(21));
  expect(await read(copy)).toEqual([21]);
});
