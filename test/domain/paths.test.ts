import { expect, test } from 'vitest';
import { railway } from './railway.ts';

const line = (settings) =>
  railway(settings)
    .train('stopper', 'UT 08:00, BKL 08:11, AC 08:19, ASD 08:33')
    .train('express', 'UT 09:00, ASD 09:27')
    .train('return', 'ASD 10:00, UT 10:27');

const sections = (day, ...list) => {
  for (const [from, to, km] of list) day.send('section.set', { from, to, km });
  return day;
};

test('an express is caught between stations that it does not list, in both directions', () => {
  expect(line().block('BKL-AC').lines()).toEqual([
    'blocked-route stopper at BKL',
    'blocked-route express at UT',
    'blocked-route return at ASD',
  ]);
});

test('a one-way blockage lets the other direction through', () => {
  expect(line().block('AC-BKL', { oneWay: true }).lines()).toEqual(['blocked-route return at ASD']);
});

test('a blockage covers every section between its stations', () => {
  const day = line().train('shuttle', 'BKL 11:00, AC 11:08');

  expect(day.block('UT-ASD', { start: '10:30' }).lines()).toEqual(['blocked-route shuttle at BKL']);
});

test('a closed station stops trains to, from and through it', () => {
  const day = line().train('from', 'AC 11:00, ASD 11:14').train('clear', 'UT 11:30, BKL 11:41');

  expect(day.block('AC').lines()).toEqual([
    'blocked-route stopper at BKL',
    'blocked-route express at UT',
    'blocked-route return at ASD',
    'blocked-route from at AC',
  ]);
});

test('a closed platform blocks no route', () => {
  expect(line().block('AC', { platform: '2' }).lines()).toEqual([]);
});

test('a blockage is half-open, and meets the forecast and not the plan', () => {
  const day = line().block('BKL-AC', { start: '08:19', end: '09:00' });
  expect(day.lines()).toEqual([]);

  expect(day.delay('stopper', '1 s').lines()).toEqual(['blocked-route stopper at BKL']);
});

test.each([
  ['08:25', {}, ['blocked-route express at UT']],
  ['08:25:01', {}, []],
  ['08:30', { detourRatio: 1.5 }, ['blocked-route express at UT']],
])(
  'by running time, a way of 20 minutes is the track of one until %s, given %o',
  (arrival, settings, lines) => {
    const day = railway(settings)
      .train('stopper', `UT 08:00, HVS 08:12, ASD ${arrival}`)
      .train('express', 'UT 09:00, ASD 09:20');

    expect(day.block('HVS', { start: '09:00' }).lines()).toEqual(lines);
  },
);

test('positions outweigh running times', () => {
  const day = railway()
    .train('stopper', 'A 08:00, B 08:30, C 09:00')
    .train('express', 'A 10:00, C 10:15')
    .block('B', { start: '10:00' });
  expect(day.lines()).toEqual([]);

  day.station('A', { lat: 52, lon: 5 }).station('C', { lat: 52.2, lon: 5 });
  expect(day.station('B', { lat: 52.1, lon: 5.11 }).lines()).toEqual(['blocked-route express at A']);
  expect(day.station('B', { lat: 52.1, lon: 5.13 }).lines()).toEqual([]);
});

test('set sections give an express its track, by the shortest way', () => {
  const day = railway().train('express', 'UT 09:00, ASD 09:27').block('BKL');
  sections(day, ['UT', 'BKL', 12], ['BKL', 'ASD', 27], ['UT', 'HVS', 17], ['HVS', 'ASD', 28]);
  expect(day.lines()).toEqual(['blocked-route express at UT']);

  expect(sections(day, ['ASD', 'HVS', 21]).changes()).toEqual(['resolved blocked-route']);
});

test('a stopping train that is added or removed changes the track of an express', () => {
  const day = railway().train('express', 'UT 09:00, ASD 09:27').block('BKL', { start: '09:00' });

  expect(day.train('stopper', 'UT 08:00, BKL 08:11, ASD 08:30').lines()).toEqual([
    'blocked-route express at UT',
  ]);
  expect(day.send('trip.removed', { trip: 'stopper' }).lines()).toEqual([]);
});

test('stations within 500 m are one place', () => {
  const day = railway()
    .trip('1', 'UT 08:00, north 08:27')
    .trip('2', 'south 08:40, UT 09:07')
    .duty('A1', ['1', '2'])
    .station('north', { lat: 52, lon: 5 });

  expect(day.station('south', { lat: 51.9956, lon: 5 }).lines()).toEqual([]);
  expect(day.station('south', { lat: 51.9954, lon: 5 }).lines()).toEqual(['location-break 1 2 at south']);
});
