import { expect, test } from 'vitest';
import { numbersIn, roundAbove } from '../../web/figures/numbers.ts';
import { running, runningShuttle } from '../service/running.ts';
import { at, delay, shuttle } from '../service/shuttle.ts';
import { arrived, figuresOf } from './ask.ts';

const OFF = { archive: 'off' };

const defect = (defect, unit, clock, fields = {}) => ({
  type: 'defect.reported',
  at: at(clock),
  defect,
  unit,
  effect: 'none',
  ...fields,
});

test('there are no windows without a clock, and no punctuality without actuals', async () => {
  const service = await running(OFF);
  expect(await figuresOf(service)).toMatchObject({ now: null, windows: [], total: { events: 0 } });

  await service.command(shuttle());
  await service.command(delay(10));
  const figures = await figuresOf(service, 'hours=1');
  expect(figures).toMatchObject({ now: at('07:55'), lines: [], stations: [], timeToResolve: { mean: null } });
  expect(figures.windows).toMatchObject([
    ...['07:00', '07:15', '07:30'].map((clock) => ({ start: at(clock), events: 0 })),
    { start: at('07:45'), events: 1, arrivals: 0, opened: 1 },
  ]);

  for (const hours of ['0', '25', '1.5', 'day'])
    expect(await service.get(`/api/figures?hours=${hours}`)).toMatchObject({
      status: 400,
      detail: expect.stringContaining('hours must be'),
    });
});

test('3 minutes late is not under 3, an arrival counts once, and an update opens nothing', async () => {
  const service = await runningShuttle(OFF);
  await service.command(delay(10));
  await service.command(delay(12, { at: at('08:00') }));
  await service.command(delay(0, { at: at('08:10') }));
  await service.command(arrived('3020', 'ASD', '08:30'));
  await service.command(arrived('3020', 'ASD', '08:30'));
  await service.command(arrived('3023', 'UT', '09:09'));

  const { total, lines, stations, timeToResolve } = await figuresOf(service);
  expect(total).toMatchObject({ opened: 1, resolved: 1, overtaken: 0 });
  expect(lines).toEqual([{ line: null, arrivals: 2, under3: 0, under5: 1 }]);
  expect(stations).toMatchObject([
    { station: 'UT', under5: 0 },
    { station: 'ASD', under5: 1 },
  ]);
  expect(timeToResolve.mean).toBe(900);
  expect(timeToResolve.bands.filter(({ resolved }) => resolved > 0)).toEqual([{ from: 900, resolved: 1 }]);
});

test('a defect counts once, as last reported, though it waited, was repeated or was reported again', async () => {
  const service = await runningShuttle(OFF);
  await service.command(defect('D1', '9547', '07:00', { id: 'first' }));
  await service.command(defect('D9', '9547', '07:00', { id: 'first' }));
  await service.command(defect('D2', '9548', '07:01'));
  await service.command(defect('D3', '9547', '07:02', { plan: 'later' }));
  await service.command(defect('D4', '9547', '07:02', { plan: 'never' }));
  expect((await figuresOf(service)).unitTypes.map(({ defects }) => defects)).toEqual([1, 1]);

  await service.command({ type: 'plan.activated', at: at('07:20'), plan: 'later' });
  await service.command(defect('D1', '9547', '07:40', { effect: 'immobile' }));
  expect((await figuresOf(service)).unitTypes).toMatchObject([
    { unitType: 'ICM4', defects: 2, effects: { none: 1, immobile: 1 } },
    { unitType: null, defects: 1 },
  ]);
});

test.each([
  ['a day', {}, '2027-01-05T08:14:00+01:00', 96],
  ['the retention', { retention: 7200 }, at('10:14'), 8],
])('nothing older than %s counts', async (_, flags, lastMoment, windows) => {
  const service = await runningShuttle({ ...OFF, ...flags });
  await service.command(arrived('3020', 'ASD', '08:27'));
  const after = async (minutes: number) => {
    const time = new Date(Date.parse(lastMoment) + 60_000 * minutes).toISOString();
    await service.command({ type: 'defect.cleared', at: time, defect: 'D1' });
    const figures = await figuresOf(service);
    return [figures.total.arrivals, figures.windows.length];
  };
  expect(await after(0)).toEqual([1, windows]);
  expect(await after(1)).toEqual([0, windows]);
});

test('a clock that a wrong stamp had set ahead loses no later figures', async () => {
  const service = await running(OFF);
  await service.command({ type: 'unit-type.set', at: '2031-01-01T00:00:00Z', unitType: 'SLT4' });
  expect((await figuresOf(service)).now).toBe('2031-01-01T00:00:00Z');
  await service.command(shuttle());
  await service.command(arrived('3020', 'ASD', '08:27'));
  expect((await figuresOf(service)).total).toMatchObject({ events: 8, arrivals: 1, under3: 1 });
});

test('on the wall clock, what has just happened counts', async () => {
  const service = await running({ ...OFF, clock: 'wall' });
  await service.command({ type: 'defect.reported', defect: 'D1', unit: '1', effect: 'none' });
  expect(await figuresOf(service)).toMatchObject({ total: { events: 1 }, unitTypes: [{ defects: 1 }] });
});

test('the desk reads 100% only for a full score, and no share of nothing', () => {
  const { share } = numbersIn('en');
  expect([share(99_999, 100_000), share(7, 7), share(0, 0)]).toEqual(['99.9%', '100.0%', '–']);
  expect(numbersIn('nl').share(2, 3)).toBe('66,6%');
  expect([0, 3, 10, 11, 250, 999].map(roundAbove)).toEqual([2, 4, 10, 20, 300, 1000]);
});
