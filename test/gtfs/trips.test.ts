import { expect, test } from 'vitest';
import { toIso } from '../../domain/time.ts';
import { openGtfs } from '../../pipelines/gtfs/plan.ts';
import { feedFiles, MONDAY, readDay, writeFolder } from './small-feed.ts';

const FREQUENCIES = 'trip_id,start_time,end_time,headway_secs\n';

test('a day is its stations, then its trips, then its duties', async () => {
  const day = await readDay(feedFiles(['T1 block=7 number=3020: A 08:00, B2 08:10-08:12']));
  const stamp = { at: '1970-01-01T00:00:00Z', source: 'gtfs' };
  const at = (clock: string) => `${MONDAY}T${clock}:00+01:00`;
  expect(day.events).toEqual([
    { type: 'station.set', ...stamp, station: 'A', name: 'Aston', lat: 52, lon: 5 },
    { type: 'station.set', ...stamp, station: 'B', name: 'Burton', lat: 52.1, lon: 5 },
    {
      type: 'trip.set',
      ...stamp,
      trip: 'T1',
      date: MONDAY,
      number: '3020',
      line: 'IC',
      calls: [
        { station: 'A', arrival: at('08:00'), departure: at('08:00') },
        { station: 'B', arrival: at('08:10'), departure: at('08:12'), platform: '2' },
      ],
    },
    { type: 'duty.set', ...stamp, duty: '7', date: MONDAY, standIn: true, legs: [{ trip: 'T1' }] },
  ]);
});

test.each([
  ['2027-03-28', '2027-03-27T22:00:00Z', '2027-03-28T00:00:00+01:00', '2027-03-28T08:00:00+02:00'],
  ['2027-10-31', '2027-10-30T23:00:00Z', '2027-10-31T02:00:00+02:00', '2027-10-31T08:00:00+01:00'],
])('when clocks change on %s, times count from noon minus 12 hours', async (date, start, ...times) => {
  const day = await readDay(feedFiles(['T1: A 01:00, C 08:00']), date);
  expect(toIso(day.start)).toBe(start);
  expect(day.trips.T1.calls.map((call) => call.arrival)).toEqual(times);
});

test('times run on past 24:00, even where the feed starts again from 00:00', async () => {
  const { trips } = await readDay(feedFiles(['long: A 23:00, C 110:29', 'wrapped: A 23:55, C 00:15']));
  expect(trips.long.calls[1].arrival).toBe('2027-01-08T14:29:00+01:00');
  expect(trips.wrapped.calls[1].arrival).toBe('2027-01-05T00:15:00+01:00');
});

test('blank times are shared out by distance', async () => {
  const { times } = await readDay(feedFiles(['T1: A 08:00, B, C, D 08:50']));
  expect(times.T1).toBe('A 08:00, B 08:10, C 08:20, D 08:50');
});

test('a call without boarding or alighting is a pass, unless it is an end', async () => {
  const { trips } = await readDay(feedFiles(['T1: A 08:00 pass, B 08:10 pass, C 08:20, D 08:50']));
  expect(trips.T1.calls.map((call) => call.pass)).toEqual([undefined, true, undefined, undefined]);
});

test('a block is a block_id on one service day', async () => {
  const files = feedFiles(
    ['work block=1 service=weekday: A 08:00, C 08:20', 'feast block=1 service=x: A 08:05, C 08:25'],
    {
      'calendar_dates.txt':
        'service_id,date,exception_type\nweekday,20270105,2\nx,20270105,1\nx,20280101,1\n',
    },
  );
  expect((await readDay(files)).duties).toEqual({ 1: 'work' });
  expect((await readDay(files, '2027-01-05')).duties).toEqual({ 1: 'feast' });
  expect((await readDay(files, '2027-01-09')).events).toEqual([]);
  expect((await readDay(files, '2030-01-07')).events).toEqual([]);
  expect(await openGtfs(writeFolder(files))).toMatchObject({
    timeZone: 'Europe/Amsterdam',
    firstDate: '2027-01-01',
    lastDate: '2028-01-01',
  });
});

test('only rail-bound routes are read, unless others are asked for', async () => {
  const rail = [0, 1, 2, 5, 7, 12, 100, 109, 401, 900, 1400];
  const types = [...rail, 3, 4, 6, 11, 200, 700, 714, 800, 1000];
  const files = feedFiles(
    types.map((type) => `${type} route=${type}: A 08:00, C 08:20`),
    { 'routes.txt': `route_id,route_type\n${types.map((type) => `${type},${type}`).join('\n')}` },
  );
  const read = async (routeTypes?: 'all' | number[]) =>
    Object.keys((await readDay(files, MONDAY, { routeTypes })).trips).map(Number);
  expect(await read()).toEqual(rail);
  expect(await read([3, 714])).toEqual([3, 714]);
  expect(await read('all')).toHaveLength(types.length);
});

test('frequencies.txt makes a trip of each run, whatever its block', async () => {
  const day = await readDay(
    feedFiles(['M block=1: A 00:00, C 00:20'], {
      'frequencies.txt': `${FREQUENCIES}M,08:00:00,08:20:00,600\nM,08:20:00,08:30:00,900\nM,09:00:00,10:00:00,0\n`,
    }),
  );
  expect(day.times).toEqual({
    'M@08:00:00': 'A 08:00, C 08:20',
    'M@08:10:00': 'A 08:10, C 08:30',
    'M@08:20:00': 'A 08:20, C 08:40',
  });
  expect(day.all('duty.set').map((duty) => duty.standIn)).toEqual([true, true, true]);
  expect(day.faults).toEqual(['frequencies.txt line 4: headway_secs must be more than 0 (found "0")']);
});

test('frequencies that would fill the memory are refused', async () => {
  const files = feedFiles(['M: A 00:00, C 00:20'], {
    'frequencies.txt': `${FREQUENCIES}M,00:00:00,999:00:00,1\n`,
  });
  await expect(readDay(files)).rejects.toThrow('makes over 5000000 calls');
});

test("stop_time_overrides.txt gives the platforms of that day's services", async () => {
  const files = feedFiles(['T1: A 08:00, B 08:10'], {
    'stop_time_overrides.txt': 'trip_id,stop_sequence,service_id,stop_id\nT1,20,weekday,B2  \n',
  });
  expect((await readDay(files)).trips.T1.calls[1].platform).toBe('2');
  expect((await readDay(files, '2027-01-09')).trips.T1.calls[1].platform).toBeUndefined();
});

test('one train number may start twice on a date', async () => {
  const day = await readDay(feedFiles(['T1 number=9: A 00:05, C 00:25', 'T2 number=9: A 24:05, C 24:25']));
  expect(day.all('trip.set').map((trip) => trip.number)).toEqual(['9', '9']);
});
