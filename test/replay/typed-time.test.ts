import { expect, test } from 'vitest';
import { readMoment } from '../../domain/typed-time.ts';

const LATEST = Date.parse('2027-01-04T12:00:00+01:00') / 1000;
const read = (text, date?) =>
  new Date(1000 * readMoment(text, 'Europe/Amsterdam', LATEST, date)).toISOString();

test.each([
  ['08:30', '2027-01-04T07:30:00'],
  [' 830 ', '2027-01-04T07:30:00'],
  ['8.30', '2027-01-04T07:30:00'],
  ['8u30', '2027-01-04T07:30:00'],
  ['08:30:15', '2027-01-04T07:30:15'],
  ['12', '2027-01-04T11:00:00'],
  ['23:10', '2027-01-03T22:10:00'],
  ['2027-01-02 8:30', '2027-01-02T07:30:00'],
  ['2026/7/1 24:00', '2026-07-01T22:00:00'],
  ['2027-01-04t08:30', '2027-01-04T07:30:00'],
  ['2027-01-04T08:30Z', '2027-01-04T08:30:00'],
  ['2027-01-04 08:30:00+0200', '2027-01-04T06:30:00'],
  ['2027-01-04T08:30:00 02:00', '2027-01-04T06:30:00'],
  ['2026-10-25T02:30+01:00', '2026-10-25T01:30:00'],
])('%s is %s in UTC', (text, utc) => expect(read(text)).toBe(`${utc}.000Z`));

test('a date that is given apart counts unless the time has its own', () => {
  expect(read('23:10', '2027-01-04')).toBe('2027-01-04T22:10:00.000Z');
  expect(read('2027-01-01 23:10', '2027-01-04')).toBe('2027-01-01T22:10:00.000Z');
});

test.each(['', 'noon', '25:00', '8:61', '8:30 pm', '2027-01-04', '04-01-2027 08:30', '2027-02-30 08:30'])(
  '"%s" is refused',
  (text) => expect(() => read(text)).toThrow('must be such as 08:30'),
);

test.each(['2026-10-25 02:30', '2026-03-29 02:30'])('%s, when the clocks change, needs an offset', (text) =>
  expect(() => read(text)).toThrow('add its UTC offset'),
);
