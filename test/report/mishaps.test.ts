import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addDays } from '../../domain/time.ts';
import { backUpStore, restoreStore } from '../../mapstore/backup.ts';
import { OPENING } from '../../src/opening.ts';
import { reportByHand } from '../../src/report/by-hand.ts';
import { figuresOf } from '../figures/ask.ts';
import { recording } from '../replay/recording.ts';
import { scratchFolder } from '../scratch.ts';
import { at, delay, shuttle } from '../service/shuttle.ts';
import { applied, archiveWith, commit, configOf, csvIn, DAY, NEXT } from './archived.ts';

const urlOf = (data) => `sqlite:${join(data, 'omloop.db')}`;

const reportOn = async (flags, day?) =>
  (await reportByHand(await configOf(flags), day && [day], scratchFolder())).totals;

async function backUp({ data }) {
  const file = join(scratchFolder(), 'backup');
  await backUpStore(urlOf(data), file);
  return file;
}

async function restored(file, archive) {
  const data = scratchFolder();
  await restoreStore(urlOf(data), file, OPENING);
  return recording({ data, archive });
}

async function take(service, ...commands) {
  for (const events of commands) await service.command(events);
  await service.archive({ snapshot: false });
}

test('a restore undoes the empty store that was started by accident before it', async () => {
  const archive = scratchFolder();
  const old = await recording({ archive });
  await take(old, shuttle());
  const backup = await backUp(old);
  await take(old, delay(10));
  await take(await recording({ archive }), shuttle(), delay(10));
  const mended = await restored(backup, archive);
  await take(mended, delay(10));

  expect((await reportOn({ data: mended.data, archive }, DAY)).of('events').applied).toBe(8);
});

test('a restore of the right backup undoes that of one which was too old', async () => {
  const archive = scratchFolder();
  const old = await recording({ archive });
  await take(old, shuttle());
  const tooOld = await backUp(old);
  await take(old, delay(10), delay(11));
  const right = await backUp(old);
  await take(await restored(tooOld, archive), delay(10));
  const mended = await restored(right, archive);
  await take(mended, delay(12));

  expect((await reportOn({ data: mended.data, archive }, DAY)).of('events').applied).toBe(10);
});

const unit = (time) => ({ type: 'unit.set', at: time, unit: '9549' });
const MISTYPED = unit('2072-01-04T00:00:00+01:00');

test('a mistyped year ends no day', async () => {
  const service = await recording();
  await take(service, MISTYPED, shuttle(), delay(10));

  expect((await reportOn({ data: service.data })).days).toMatchObject([{ day: DAY, state: 'running' }]);
  await take(service, unit(`${NEXT}T09:00:00+01:00`));
  expect((await reportOn({ data: service.data })).days).toMatchObject([{ day: DAY, state: 'over' }]);
  expect((await reportOn({ data: service.data }, NEXT)).days).toMatchObject([{ state: 'running' }]);
});

test('nor does it end the real today while the clock still shows it', async () => {
  const today = new Date().toISOString().slice(0, 10);
  const { reportsOn } = await archiveWith(
    commit('a', 1, `${today}T00:00`),
    commit('a', 2, `${addDays(today, 365)}T00:01`),
  );
  expect(await reportsOn(today)).toMatchObject([{ state: 'running' }]);
});

test('a last commit that runs into the next day ends the one before', async () => {
  const { reportsOn } = await archiveWith(
    commit('a', 1, `${DAY}T23:59`).map((record) => ({ ...record, status: NEXT })),
    commit('a', 1, `${NEXT}T00:00`, applied()).slice(0, 1),
  );
  expect(await reportsOn(DAY, NEXT)).toMatchObject([{ state: 'over' }, { state: 'running' }]);
});

test('a daily report is made again when the clock comes back to its day', async () => {
  const reports = scratchFolder();
  const service = await recording({ reports });
  const folder = join(reports, 'default', DAY);
  const total = () =>
    csvIn(folder, 'events').reduce((sum, row) => sum + (row.facet === 'kind' ? +row.applied : 0), 0);
  for (const events of [unit(at('00:00')), unit('2027-01-07T00:00:00+01:00')]) await service.command(events);
  await service.archive();
  expect(total()).toBe(1);

  await service.command(shuttle());
  await service.archive();
  expect(readFileSync(join(folder, 'report.html'), 'utf8')).toContain('not over');

  for (const events of [delay(10), unit(`${NEXT}T09:00:00+01:00`)]) await service.command(events);
  await service.archive();
  expect([total(), csvIn(folder, 'days')[0].state]).toEqual([9, 'over']);
});

test('a defect counts when it opens, in a report as on the desk', async () => {
  const defect = (defect, time) => ({
    type: 'defect.reported',
    at: time,
    defect,
    unit: '9547',
    effect: 'none',
  });
  const cleared = (defect, time) => ({ type: 'defect.cleared', at: time, defect });
  const service = await recording();
  const counts = async (day) => [
    (await reportOn({ data: service.data }, day)).of('defects').reported,
    (await figuresOf(service, 'hours=6')).unitTypes[0]?.defects ?? 0,
  ];
  await service.command(shuttle());
  await service.command([defect('D1', at('07:00')), defect('D1', at('07:01')), defect('D2', at('07:01'))]);
  await service.command(defect('D1', at('07:01')));
  await service.command(defect('D1', at('07:40')));
  expect(await counts(DAY)).toEqual([2, 2]);

  await service.command([defect('D2', at('07:41')), cleared('D2', at('07:42')), defect('D2', at('07:43'))]);
  expect(await counts(DAY)).toEqual([3, 3]);

  await service.command(defect('D1', `${NEXT}T07:00:00+01:00`));
  expect(await counts(NEXT)).toEqual([0, 0]);
});
