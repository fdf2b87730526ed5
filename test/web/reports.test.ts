import { describe, expect, test } from 'vitest';
import { parseEvent } from '../../domain/events/parse.ts';
import { FORMS } from '../../web/reports/forms.ts';
import { Reader } from '../../web/reports/reader.ts';
import { readTime, writeTime } from '../../web/reports/times.ts';
import { WORDS } from '../../web/reports/words.ts';
import { useLive } from '../../web/state/live.ts';
import { seconds, time } from '../domain/railway.ts';

const ZONE = 'Europe/Amsterdam';

describe('a typed time', () => {
  const read = (text, now, which = 'nearest', zone = ZONE) =>
    writeTime(readTime(text, zone, Date.parse(now) / 1000, which), zone);

  test.each(['8:05', '08:05', '0805', '805', '8.05', '8u05', ' 8 05 '])('may be written as %s', (text) => {
    expect(read(text, time('07:00'))).toBe(time('08:05'));
  });

  test.each(['', 'soon', '8:5', '8:60', '24:01', '25:00', '-8:05', '8:05 pm'])('is not "%s"', (text) => {
    expect(readTime(text, ZONE, seconds('07:00'), 'nearest')).toBeUndefined();
  });

  test('falls on the sensible side of midnight', () => {
    expect(read('0:10', time('23:50'))).toBe(time('00:10+1'));
    expect(read('23:50', time('00:10+1'))).toBe(time('23:50'));
    expect(read('24:00', time('22:00'))).toBe(time('00:00+1'));
    expect(read('7', time('08:00'), 'next')).toBe(time('07:00+1'));
  });

  test("is read on the network's clock, also while that changes", () => {
    expect(read('8:05', '2027-01-04T15:00:00Z', 'nearest', '-08:00')).toBe('2027-01-04T08:05:00-08:00');
    expect(read('2:30', '2027-10-31T02:45:00+02:00', 'next')).toBe('2027-10-31T02:30:00+01:00');
    expect(read('2:30', '2027-03-28T01:00:00+01:00', 'next')).toBe('2027-03-28T03:30:00+02:00');
  });
});

describe('a form', () => {
  const run = (date, clocks, lastActual) => [
    `${date}/t1`,
    {
      trip: 't1',
      date,
      number: '3020',
      stations: ['UT', 'ASA', 'ASD'],
      planned: clocks.flatMap((clock) => [seconds(clock), seconds(clock)]),
      lastActual,
      pieces: [],
    },
  ];
  const LIVE = {
    ...useLive.getState(),
    now: seconds('00:05+1'),
    stations: new Map([
      ['UT', { name: 'Utrecht Centraal', platforms: ['5a', '7'] }],
      ['ASA', { name: 'Amsterdam Amstel' }],
      ['ASD', { name: 'Amsterdam Centraal' }],
    ]),
    units: new Map([['9547', {}]]),
    trips: new Map([
      run('2027-01-05', ['23:50+1', '00:10+2', '00:20+2'], -1),
      run('2027-01-04', ['23:50', '00:10+1', '00:20+1'], 1),
    ]),
  };

  /** The event as the service reads it, or what is wrong, by field. */
  function fill(kind, entry, live = LIVE) {
    const reader = new Reader(entry, live, WORDS.en, { timeZone: ZONE, day: String, time: String });
    const report = FORMS[kind](reader);
    if (reader.sound) return parseEvent({ at: time('00:05+1'), ...report.events[0] });
    return Object.fromEntries(
      reader.fields.flatMap(({ name, problem }) => (problem ? [[name, problem]] : [])),
    );
  }

  test('takes the train that is still running after midnight, unless another run is chosen', () => {
    const entry = { train: '3020', minutes: '+7,5' };

    expect(fill('delay', entry)).toMatchObject({ trip: 't1', date: '2027-01-04', call: 1, delay: 450 });
    expect(fill('delay', { ...entry, run: '2027-01-05/t1' })).toMatchObject({ date: '2027-01-05', call: 0 });
  });

  test('knows a station by its id, its name or the start of that, in any case', () => {
    expect(fill('blockage', { station: 'utrecht', to: 'asd', start: '2355', end: '1.30' })).toMatchObject({
      from: 'UT',
      to: 'ASD',
      start: time('23:55'),
      end: time('01:30+1'),
    });
    expect(fill('blockage', { station: 'ut', platform: '5A' })).toMatchObject({ platform: '5a' });
    expect(fill('cancellation', { train: '3020', first: 'AMSTERDAM AMSTEL' })).toMatchObject({
      from: 1,
      to: 2,
    });
  });

  test('finds a sick driver by crew duty or by train, also where the plan has no crews', () => {
    const duty = { crewDuty: 'Ut12', date: '2027-01-04', trips: ['2027-01-04/t1'] };
    const crewed = { ...LIVE, crewDuties: new Map([['2027-01-04/Ut12', duty]]) };

    expect(fill('driver', { driver: 'ut12' }, crewed)).toMatchObject({ crewDuty: 'Ut12' });
    expect(fill('driver', { driver: '3020' }, crewed)).toMatchObject({ crewDuty: 'Ut12' });
    expect(fill('driver', { driver: '3020' })).toMatchObject({ crewDuty: '3020', legs: [{ trip: 't1' }] });
  });

  test.each([
    ['defect', {}, { unit: 'Fill this in' }],
    ['defect', { unit: '954' }, { unit: 'No unit 954' }],
    ['blockage', { station: 'Amsterdam', end: 'noon' }, { station: 'Amstel (ASA), Amsterdam', end: '8:05' }],
    ['blockage', { station: 'UT', to: 'utrecht' }, { to: 'another station' }],
    ['blockage', { station: 'UT', platform: '9' }, { platform: '5a, 7' }],
    ['delay', { train: '3021', minutes: 'ten' }, { train: 'No train 3021', minutes: 'a number' }],
    ['delay', { train: '3020', minutes: '5', call: 'UT' }, { call: 'already left' }],
    ['cancellation', { train: '3020', first: 'ASA', last: 'UT' }, { last: 'does not reach UT' }],
    ['cancellation', { train: '3020', last: 'Zwolle' }, { last: 'does not call at Zwolle' }],
    ['event', { json: '{"type":' }, { json: 'not valid JSON' }],
    ['event', { json: '[null]' }, { json: 'one event in braces' }],
  ])('explains a %s of %j by field', (kind, entry, problems) => {
    const expected = Object.entries(problems).map(([name, text]) => [name, expect.stringContaining(text)]);

    expect(fill(kind, entry)).toEqual(Object.fromEntries(expected));
  });
});
