import { globSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addDays } from '../../domain/time.ts';
import { backUpStore, restoreStore } from '../../mapstore/backup.ts';
import { OPENING } from '../../src/opening.ts';
import { reportByHand } from '../../src/report/by-hand.ts';
import { caughtUp } from '../archive/served.ts';
import { figuresOf } from '../figures/ask.ts';
import { recording } from '../replay/recording.ts';
import { scratchFolder } from '../scratch.ts';
import { running } from '../service/running.ts';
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

/** The folder of a store that has let go of these commands, since its archive has them. */
async function served(archive, ...commands) {
  const service = await running({ archive, archiveEvery: 0.1 });
  for (const events of commands) await service.command(events);
  await caughtUp(service);
  await service.stop();
  return service.data;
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

test('a report by hand on a store that was given up leaves the restored one standing', async () => {
  const archive = scratchFolder();
  const first = await recording({ archive });
  await take(first, shuttle());
  const backup = await backUp(first);
  await first.stop();
  const crashing = await recording({ archive, data: first.data });
  await crashing.command(delay(10));
  await crashing.stop();
  const mended = await restored(backup, archive);
  await take(mended, delay(11), delay(12));

  for (const { data } of [first, mended])
    expect((await reportOn({ data, archive }, DAY)).of('events').applied).toBe(9);
});

test('what a restore puts back of a dropped day does not replace its report', async () => {
  const [archive, reports] = [scratchFolder(), scratchFolder()];
  const page = () => readFileSync(join(reports, 'default', DAY, 'report.html'), 'utf8');
  const old = await recording({
    archive,
    reports,
    data: await served(archive, shuttle(), unit(at('08:30'))),
  });
  await old.command(unit(at('09:00')));
  const backup = await backUp(old);
  await old.command(unit(`${NEXT}T09:00:00+01:00`));
  await old.archive();
  const whole = page();
  rmSync(join(archive, 'default', `day=${DAY}`), { recursive: true });

  const data = scratchFolder();
  await restoreStore(urlOf(data), backup, OPENING);
  const mended = await running({ data, archive, reports, archiveEvery: 0.1 });
  await caughtUp(mended);
  await mended.command(unit(`${NEXT}T10:00:00+01:00`));
  await caughtUp(mended);

  await expect(reportByHand(await configOf({ data, archive }), [DAY], reports)).rejects.toThrow(
    `has only 1 of the 9 events in the report on ${DAY}`,
  );
  expect(page()).toBe(whole);
});

test('a file that is lost fails the report of its own day alone', async () => {
  const archive = scratchFolder();
  const data = await served(
    archive,
    ...[-1, 0, 1].map((days) => unit(`${addDays(DAY, days)}T09:00:00+01:00`)),
  );
  rmSync(globSync(join(archive, `default/day=${addDays(DAY, -1)}/kind=commit/*`))[0]);

  const flags = { data, archive };
  expect((await reportOn(flags, DAY)).days).toMatchObject([{ state: 'over' }]);
  await expect(reportOn(flags, addDays(DAY, -1))).rejects.toThrow('is missing');
});

test('a control character in a rejected name stays in its own column', async () => {
  const { reportsOn } = await archiveWith(commit('a', 1, `${DAY}T08:00`, applied({ station: 'A\x1fB' })));
  const [{ rows }] = await reportsOn(DAY);
  expect(rows.events.filter((row) => row.includes('B'))).toEqual([]);
  expect(rows.events).toContainEqual(['station', 'A B', 1, 0, 0, 0]);
});
