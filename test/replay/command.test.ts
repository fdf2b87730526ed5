import { expect, test } from 'vitest';
import { fromSource } from '../cli/command.ts';
import { scratchFolder } from '../scratch.ts';
import { at, DATE, delay, shuttle } from '../service/shuttle.ts';
import { recording, replayed } from './recording.ts';

const defect = {
  type: 'defect.reported',
  defect: 'D1',
  unit: '9547',
  effect: 'none',
  text: '=1+1 \u001b[2J',
};
const seen = (clock) => ({ type: 'unit.located', at: at(clock), unit: '9547', station: 'UT' });

/** The turn is 6 minutes short from 07:50, and 2 from 07:55, until a spare takes over at 07:58. */
async function morning(flags = {}) {
  const service = await recording({ timeZone: 'Europe/Amsterdam', ...flags });
  for (const events of [shuttle(), seen('07:46'), seen('07:48'), { ...defect, at: at('07:49') }])
    await service.command(events);
  const [{ id }] = (await service.command(delay(10, { at: at('07:50') }))).opened;
  await service.command({ type: 'conflict.acknowledged', conflict: id, by: 'north' });
  if (flags.archive !== 'off') await service.archive();
  await service.command(delay(6));
  await service.command({ type: 'defect.cleared', at: at('07:56'), defect: 'D1' });
  const spare = { type: 'duty.assigned', at: at('07:58'), date: DATE, duty: 'A1', unit: '9548' };
  const trial = await service.post('/api/what-if', { ...spare, after: at('08:30') });
  await service.command(trial.body.events);
  await service.command(delay(0, { at: at('07:59'), call: 9 }));
  await service.command(delay(6, { at: at('08:00') }));
  return { ...service, id, run: (more) => replayed({ data: service.data, ...more }) };
}

test.each([{}, { archive: 'off' }])('a past minute and each history are told, with %j', async (flags) => {
  const { run, id } = await morning(flags);
  expect(await run({ at: '7:52' })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/6 min short\.\n\n1 conflict at 2027-01-04T07:50:00\+01:00/),
    stderr: '',
  });
  expect((await run({ at: '07:55', csv: true })).stdout).toContain(`${id},late-turnaround,minor`);
  expect(await run({ at: '0749', date: DATE, json: true })).toMatchObject({
    code: 0,
    json: { conflicts: [] },
  });

  expect((await run({ at: '07:56', verify: true, json: true })).json).toMatchObject({
    from: at(flags.archive ? '00:00' : '07:50'),
    published: flags.archive ? 2 : 1,
    differences: 0,
  });

  const told = async (subject) =>
    (await run({ ...subject, json: true })).json.lines.map(
      ({ time, status, type }) => `${time.slice(11, 16)} ${status} ${type}`,
    );
  const changes = ['07:50 opened', '07:55 updated', '07:58 resolved'].map(
    (each) => `${each} late-turnaround`,
  );
  expect(await told({ conflict: id })).toEqual(
    changes.toSpliced(1, 0, '07:50 applied conflict.acknowledged'),
  );
  expect(await told({ unit: '9547' })).toEqual([
    '00:00 applied unit.set',
    '00:00 applied duty.set',
    '07:48 applied unit.located',
    '07:49 applied defect.reported',
    ...changes.slice(0, 2),
    '07:56 applied defect.cleared',
    '07:58 applied duty.assigned',
    changes[2],
  ]);
  expect(await told({ trip: `${DATE}/3023`, at: '07:55' })).toEqual([
    '00:00 applied trip.set',
    ...changes.slice(0, 2),
  ]);
  expect(await told({ trip: '3023', date: '2027-01-03' })).toEqual([]);

  expect((await run({ trip: '3020' })).stdout).toMatch(
    /07:58:00 +rejected event +Delay reported: \+0 min\. trip\.delayed/,
  );
  expect((await run({ unit: '9547' })).stdout).not.toContain('\u001b');
  expect((await run({ unit: '9547', csv: true })).stdout).toContain(
    'defect.reported,applied,http,,,"Defect reported: D1',
  );
  expect((await run({ unit: '1' })).stdout).toContain('Nothing is recorded about unit 1, from');
});

test('other settings show which conflicts would differ, and those not given stay as recorded', async () => {
  const { run, id } = await morning({ majorFrom: 400 });
  const differences = async (settings) =>
    (await run({ date: DATE, json: true, ...settings })).json.differences;
  const published = { openedAt: at('07:50'), secondsOpen: 480, severity: 'minor' };
  expect(await differences({ tolerance: '180' })).toMatchObject([
    { difference: 'changed', conflict: { id }, published, replayed: { ...published, secondsOpen: 300 } },
  ]);
  expect(await differences({ majorFrom: '300' })).toMatchObject([{ replayed: { severity: 'major' } }]);
  expect(await differences({ ruleModule: ['examples/cleaning-time.mjs'] })).toMatchObject([
    { difference: 'new', conflict: { kind: 'no-time-to-clean' } },
  ]);
  expect(await run({ date: DATE, crewTime: '1' })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 the same'),
  });

  const off = { rule: ['late-turnaround=off'] };
  expect(await run({ date: DATE, ...off })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/gone +late-turnaround +minor, 8 min.*0 new, 1 gone, 0 changed/s),
  });
  expect((await run({ date: DATE, csv: true, ...off })).stdout).toContain(`gone,${id},late-turnaround`);
  expect((await run({ at: '07:52', json: true, ...off })).json.conflicts).toEqual([]);
  // The spare was sent to close a conflict that these settings do not give.
  expect((await run({ at: '08:00', json: true, ...off })).json.input.rejected).toBe(1);
});

test("without the service's rule module, what was published is shown, and the difference is said", async () => {
  const ruleModule = ['examples/cleaning-time.mjs'];
  const service = await recording({ ruleModule });
  await service.command(shuttle());
  await service.command(delay(2));
  const run = (more) => replayed({ data: service.data, ...more });
  expect(await run({ verify: true, ruleModule })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('exactly'),
  });
  expect(await run({ verify: true })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/differs in \d steps?.*Published: .*no-time-to-clean/s),
    stderr: expect.stringContaining('give its --rule-module'),
  });
  expect(await run({ at: '07:55', json: true })).toMatchObject({
    code: 1,
    json: { deviates: true, conflicts: await service.conflicts() },
    stderr: expect.stringContaining('the replay gave others'),
  });
  expect((await run({ date: DATE, crewTime: '1', json: true })).json).toMatchObject({
    differences: [],
    unknownKinds: ['no-time-to-clean'],
  });
});

test('what cannot be answered is refused', async () => {
  const { run, data } = await morning({ archive: 'off' });
  for (const [flags, reason] of [
    [{}, 'give --at'],
    [{ date: DATE }, 'needs a setting'],
    [{ date: '4-1-2027', verify: true }, '--date must be a date'],
    [{ at: 'soon' }, 'must be such as'],
    [{ unit: '1', trip: '2' }, 'either --unit or --trip'],
    [{ verify: true, tolerance: '5' }, 'takes no settings'],
    [{ date: DATE, tolerance: 'x' }, '--tolerance must be a number'],
    [{ date: DATE, rule: ['none=off'] }, 'there is no rule none'],
    [{ at: '08:01', date: DATE }, 'nothing is recorded of 2027-01-04T08:01:00+01:00: the record runs from'],
    [
      { at: '2027-01-03 23:59' },
      'the record runs from 2027-01-04T00:00:00+01:00 to 2027-01-04T08:00:00+01:00',
    ],
    [{ date: '2027-01-03', verify: true }, 'nothing is recorded of'],
    [{ date: '2027-01-05', tolerance: '5' }, 'nothing is recorded of'],
    [{ date: '2027-01-05', unit: '9547' }, 'nothing is recorded of'],
    [{ at: '08:00', data: scratchFolder() }, 'cannot open'],
    [{ at: '08:00', data: scratchFolder(), archive: scratchFolder() }, 'nothing is recorded yet'],
  ])
    await expect(run(flags), JSON.stringify(flags)).rejects.toThrow(reason);

  expect(await fromSource.run(['replay', '--data', data, '--at', '2027-01-04 09:00'])).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^omloop: nothing is recorded of [^\n]*\n$/),
  });
});
