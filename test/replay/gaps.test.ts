import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backUpStore, restoreStore } from '../../mapstore/backup.ts';
import { OPENING } from '../../src/opening.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { at, DATE, delay, shuttle } from '../service/shuttle.ts';
import { changeStore, recording, replayed, wallClock } from './recording.ts';

const ZONE = { timeZone: 'Europe/Amsterdam' };
const late = (minutes, clock) => delay(minutes, { at: at(clock) });

/** How many minutes the turn was short. */
const shortAt = async (flags, time) =>
  (await replayed({ ...flags, at: time, json: true })).json.conflicts.map(({ shortfall }) => shortfall / 60);

test('commits that were never archived are a gap, which ends at the next snapshot', async () => {
  const first = await recording(ZONE);
  const { data } = first;
  for (const events of [shuttle(), late(6, '05:00'), late(6, '05:30')]) await first.command(events);
  await first.archive();
  await first.stop();
  await changeStore(data, 'DELETE FROM omloop_unarchived');
  const off = await recording({ ...ZONE, data, archive: 'off' });
  await off.command(late(7, '06:00'));
  await off.stop();
  const last = await recording({ ...ZONE, data });
  await last.command(late(8, '07:00'));
  await last.command(late(9, '09:31'));
  await last.archive();
  await last.command(late(9, '09:40'));
  await last.archive();
  await last.stop();
  expect(await shortAt({ data }, '06:30')).toEqual([3]);

  await changeStore(data, 'DELETE FROM omloop_journal');
  expect(await shortAt({ data }, '05:10')).toEqual([2]);
  for (const time of ['05:45', '06:30', '07:30'])
    await expect(shortAt({ data }, time)).rejects.toThrow('commits are missing up to 2027-01-04T06:00');
  expect((await replayed({ data, at: '09:35', json: true })).json.now).toBe(at('09:31'));
  for (const flags of [{ verify: true }, { date: DATE, tolerance: '5' }]) {
    expect(await replayed({ data, json: true, ...flags })).toMatchObject({
      code: 2,
      json: { gaps: [{ from: at('05:30'), to: at('09:31') }] },
      stderr: expect.stringContaining('the record is missing'),
    });
  }
  expect(await replayed({ data, trip: '3020', json: true })).toMatchObject({
    code: 2,
    json: { gaps: [{ from: at('05:30'), to: at('06:00') }] },
  });
  await expect(replayed({ data, archive: 'off', at: '09:35' })).rejects.toThrow('nothing is recorded');

  const entries = join(data, 'omloop-archive', 'default');
  for (const file of readdirSync(entries, { recursive: true }).filter((path) =>
    /entries.*(parquet|receipt)$/.test(path),
  ))
    rmSync(join(entries, file));
  await expect(shortAt({ data }, '09:35')).rejects.toThrow('part of the snapshot');
});

test('with no archive to be had, the journal answers for as long as it has its beginning', async () => {
  const service = await recording({ ...ZONE, archive: 'off' });
  const { data } = service;
  for (const events of [shuttle(), late(6, '05:00'), late(7, '06:00')]) await service.command(events);
  await service.stop();
  const broken = { data, archive: scratchFolder() };
  writeFileSync(join(broken.archive, 'default'), 'no folder');
  expect(await shortAt(broken, '05:30')).toEqual([2]);

  await changeStore(data, 'DELETE FROM omloop_journal WHERE batch < 3');
  await expect(shortAt({ data }, '05:30')).rejects.toThrow('no snapshot in an archive to start from');
  await expect(shortAt(broken, '05:30')).rejects.toThrow('the archive cannot be read');
  expect(await replayed({ data, trip: '3020', json: true })).toMatchObject({
    code: 2,
    json: { gaps: [{ to: at('05:00') }], lines: { length: 4 } },
  });
});

test('on the wall clock, a restore leaves each minute to the stream that was running, and a stop is said', async () => {
  const setClock = wallClock();
  const flags = { ...ZONE, clock: 'wall', archive: scratchFolder() };
  const report = async (service, minutes, clock) => {
    setClock(at(clock));
    await service.command(late(minutes, clock));
  };
  setClock(at('07:00'));
  const old = await recording(flags);
  await old.command(shuttle());
  await report(old, 6, '07:01');
  const backup = scratchFile('backup.omloop', '');
  rmSync(backup);
  await backUpStore(`sqlite:${join(old.data, 'omloop.db')}`, backup);
  await report(old, 7, '07:02');
  await old.archive();
  await report(old, 8, '07:03');
  await old.archive();
  await old.stop();

  const data = scratchFolder();
  await restoreStore(`sqlite:${join(data, 'omloop.db')}`, backup, OPENING);
  setClock(at('07:10'));
  const restored = await recording({ ...flags, data });
  await report(restored, 9, '07:11');
  const live = await restored.get('/api/conflicts');
  await report(restored, 10, '07:12');
  const place = { data, archive: flags.archive };
  for (const [time, short] of Object.entries({ '07:01:30': 2, '07:02:30': 3, '07:03': 4, '07:10': 2 }))
    expect(await shortAt(place, time), time).toEqual([short]);
  expect((await replayed({ ...place, at: '07:11', json: true })).json).toEqual({ ...live, at: at('07:11') });
  await expect(shortAt(place, '07:05')).rejects.toThrow('nothing is recorded of');
  await expect(shortAt({ data, archive: 'off' }, '07:05')).rejects.toThrow('goes on in a new stream');
  expect(await replayed({ ...place, verify: true, json: true })).toMatchObject({
    code: 0,
    json: { differences: 0, gaps: [{ from: at('07:01'), to: at('07:10'), stopped: true }] },
  });

  await restored.archive();
  const elsewhere = { ...place, data: scratchFolder() };
  for (const [time, short] of Object.entries({ '07:01': 2, '07:03': 4, '07:12': 6 }))
    expect(await shortAt(elsewhere, time), time).toEqual([short]);
  const { lines } = (await replayed({ ...elsewhere, trip: '3023', json: true })).json;
  expect(lines.flatMap(({ change }) => change?.conflict.shortfall ?? [])).toEqual([120, 180, 240, 300, 360]);
});

test('on the wall clock, a time at which the service was stopped is no all-clear', async () => {
  const setClock = wallClock();
  setClock(at('07:00'));
  const flags = { ...ZONE, clock: 'wall', data: scratchFolder() };
  const before = await recording(flags);
  await before.command(shuttle());
  await before.stop();
  setClock(at('07:30'));
  await recording(flags);
  await expect(shortAt({ data: flags.data }, '07:10')).rejects.toThrow('the service was stopped');
  expect(await shortAt({ data: flags.data }, '07:30')).toEqual([]);
});

test('a day long past is replayed from the archive, though its first commit is still in the journal', async () => {
  const service = await recording(ZONE);
  for (const events of [shuttle(), late(6, '05:00'), late(7, '06:00'), late(8, '07:00')])
    await service.command(events);
  await service.archive({ snapshot: false });
  await service.stop();
  const { data } = service;
  await changeStore(data, `DELETE FROM omloop_journal WHERE stored_at < ${Date.parse(at('06:30')) / 1000}`);
  expect([await shortAt({ data }, '05:30'), await shortAt({ data }, '07:00')]).toEqual([[2], [4]]);
  await expect(shortAt({ data, archive: 'off' }, '07:00')).rejects.toThrow('no snapshot');
});

test('with no time zone, commits whose offsets put them on different days are taken in order', async () => {
  const service = await recording();
  await service.command(shuttle());
  for (const [index, time] of [
    '03T23:10:00Z',
    '04T00:20:00+01:00',
    '03T23:30:00Z',
    '04T00:40:00+01:00',
  ].entries())
    await service.command(delay(6 + index, { at: `2027-01-${time}` }));
  await service.archive({ snapshot: false });
  await service.stop();
  await changeStore(service.data, 'DELETE FROM omloop_journal');
  expect(await shortAt({ data: service.data }, '00:35')).toEqual([4]);
});

test("a day's history has no gap at midnight, and one before the record is refused", async () => {
  const archive = scratchFolder();
  const service = await recording({ ...ZONE, archive });
  const tomorrow = delay(7, { at: '2027-01-05T00:10:00+01:00' });
  for (const events of [shuttle(), late(6, '05:00'), tomorrow]) await service.command(events);
  await service.archive();
  await service.stop();
  const flags = { data: scratchFolder(), archive, unit: '9547', json: true };

  expect(await replayed({ ...flags, date: DATE })).toMatchObject({ code: 0, json: { gaps: [] } });
  await expect(replayed({ ...flags, date: '2026-01-04' })).rejects.toThrow('nothing is recorded of');
});
