import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backUpStore, restoreStore } from '../../mapstore/backup.ts';
import { BY_DAY, REPORTS } from '../../mapstore/tables.ts';
import { meanTime, share } from '../../pipelines/report/wording.ts';
import { OPENING } from '../../src/opening.ts';
import { reportByHand } from '../../src/report/by-hand.ts';
import { reportDaily } from '../../src/report/daily.ts';
import { daysAsked } from '../../src/report/days.ts';
import { fromSource } from '../cli/command.ts';
import { batchAfter, rowsOf, startedAt } from '../mapstore/batches.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { running, runningShuttle } from '../service/running.ts';
import { delay } from '../service/shuttle.ts';
import { applied, archiveWith, commit, configOf, csvIn, DAY, filesIn, NEXT } from './archived.ts';

const urlOf = (data) => `sqlite:${join(data, 'omloop.db')}`;

/** Three days with an event each, beside a store. */
async function threeDays() {
  const days = ['2027-01-03', DAY, NEXT];
  const made = await archiveWith(
    ...days.map((day, index) => commit('a', index + 1, `${day}T08:00`, applied())),
  );
  const { url, store, head } = await startedAt(urlOf(made.data));
  await store.commit(batchAfter(head));
  const out = scratchFolder();
  const states = async () => (await rowsOf(url, REPORTS)).map(([day, state]) => `${day} ${state}`);
  return { ...made, url, out, states, config: await configOf({ data: made.data, reports: out }) };
}

test("users' text stays text, and an archive alone gets no store", async () => {
  const names = { line: '=1+1', station: '007', cause: '<script>alert("&")</script>' };
  const { data } = await archiveWith(commit('a', 1, `${DAY}T08:00`, applied(names)));

  const { page, stored } = await reportByHand(await configOf({ data }), undefined, scratchFolder());

  expect(csvIn(join(page, '..'), 'events').map(({ name }) => name)).toEqual([
    names.cause,
    'trip.delayed',
    "'=1+1",
    "'007",
    '',
  ]);
  expect(readFileSync(page, 'utf8')).toContain('&#60;script&#62;alert(&#34;&#38;&#34;)');
  expect(readFileSync(page, 'utf8')).not.toMatch(/<script|https?:|NaN|undefined/);
  expect([stored, readdirSync(data)]).toEqual([false, ['omloop-archive']]);
});

test('a day with nothing in it is no all-clear', async () => {
  const { data } = await archiveWith(commit('a', 1, `${DAY}T08:00`));

  const { page } = await reportByHand(await configOf({ data }), [DAY, NEXT], scratchFolder());

  const text = readFileSync(page, 'utf8');
  for (const doubt of [
    'is not over',
    'No events came in',
    'punctuality is not known',
    'no records of this day',
  ])
    expect(text).toContain(doubt);
  expect(text).not.toContain('100.0%');
  expect([share(0, 0), share(9999, 10_000), meanTime(0, 0)]).toEqual(['–', '99.9%', '–']);
});

test('a report outlasts the records that it was made from', async () => {
  const { archive, config, url, out } = await threeDays();
  await reportByHand(config, undefined, out);
  const before = [filesIn(out), await rowsOf(url, BY_DAY.events)];
  await archive.dropBefore(NEXT);

  expect((await reportByHand(config, [DAY], out)).page).toBeUndefined();

  expect(readdirSync(join(out, 'default'))).toEqual([DAY]);
  expect([filesIn(out), await rowsOf(url, BY_DAY.events)]).toEqual(before);
});

test('the daily report does each day once it is over, and again if its page is gone', async () => {
  const { archive, config, out, states } = await threeDays();
  await reportByHand(config, [NEXT], out);

  await reportDaily(config, archive, NEXT);
  expect(await states()).toEqual(['2027-01-03 over', `${DAY} over`, `${NEXT} running`]);

  rmSync(join(out, 'default', DAY), { recursive: true });
  await archive.write(commit('a', 4, '2027-01-06T00:01'));
  await reportDaily(config, archive, '2027-01-06');
  expect((await states()).at(-1)).toBe(`${NEXT} over`);
  expect(readFileSync(join(out, 'default', NEXT, 'report.html'), 'utf8')).not.toContain('not over');
  expect(existsSync(join(out, 'default', DAY, 'report.html'))).toBe(true);
});

test('input that is applied again after a restore counts once', async () => {
  const [archive, out, backup] = [scratchFolder(), scratchFolder(), join(scratchFolder(), 'backup')];
  const old = await runningShuttle({ archive });
  await backUpStore(urlOf(old.data), backup);
  await old.command([delay(10)]);
  const before = await reportByHand(await configOf({ data: old.data, archive }), [DAY], out);
  await old.stop();
  const data = scratchFolder();
  await restoreStore(urlOf(data), backup, OPENING);
  await (await running({ data, archive })).command([delay(10)]);

  const { totals, page } = await reportByHand(await configOf({ data, archive }), [DAY], out);

  expect([totals.of('events').applied, totals.of('conflicts').opened]).toEqual([8, 1]);
  expect(totals.by('events', 'kind')).toEqual(before.totals.by('events', 'kind'));
  expect(readFileSync(page, 'utf8')).toContain('A restore or promotion undid');
});

test.each([
  [{ date: '4-1-2027' }, '--date must be a date such as'],
  [{ from: DAY, to: '2027-02-30' }, '--to must be a date such as'],
  [{ from: DAY }, 'both --from and --to'],
  [{ date: DAY, from: DAY, to: DAY }, 'either --date'],
  [{ from: NEXT, to: DAY }, 'must not be after'],
  [{ from: DAY, to: '2028-01-05' }, 'at most 366 days'],
])('%j is refused', (flags, message) => {
  expect(() => daysAsked(flags)).toThrow(message);
});

test('the command says what it found, and why it failed', async () => {
  const { data, out } = await threeDays();
  const report = (...args) => fromSource.run(['report', '--data', data, '--out', out, ...args]);

  const [last, range, blocked, elsewhere] = await Promise.all([
    report(),
    report('--from', DAY, '--to', '2027-01-06'),
    report('--out', scratchFile('reports', 'in the way')),
    report('--networks', 'north,default'),
  ]);

  expect(last).toMatchObject({ code: 0, stderr: '', stdout: expect.stringMatching(/2027-01-04 +1 +0 +– /) });
  expect(range).toMatchObject({ code: 1, stdout: expect.stringContaining('2027-01-06: The archive has no') });
  expect(blocked).toMatchObject({ code: 2, stderr: expect.stringMatching(/^omloop: cannot write .*\n$/) });
  expect(elsewhere).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('the archive of network north is empty'),
    stdout: expect.stringContaining(join(out, 'default', DAY)),
  });
});

test('a mistyped archive is refused, since its report would replace a whole one', async () => {
  const { data, stop } = await runningShuttle({ archive: 'off' });
  await stop();
  const config = await configOf({ data, archive: scratchFolder() });

  await expect(reportByHand(config, [DAY], scratchFolder())).rejects.toThrow('earlier commits are not held');
});
