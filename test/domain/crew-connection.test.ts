import { expect, test } from 'vitest';
import { outAndBack, railway, time } from './railway.ts';

/** M1 has 6 minutes at ASD to change to 820, whose unit then has 4 minutes at ALM. */
const changing = (settings = {}) =>
  railway(settings)
    .train('3020', 'UT 08:00, BKL 08:11, ASD 08:27')
    .trip('820', 'ASD 08:33, ALM 08:55')
    .trip('823', 'ALM 08:59, ASD 09:20')
    .duty('B1', ['820', '823'])
    .crew('M1', ['3020', '820']);
const late = (settings = {}) => changing(settings).delay('3020', '8 min');

test("a late driver holds up the next train, and that train's unit", () => {
  const cause = { kind: 'delay', id: '3020' };

  expect(changing().lines()).toEqual([]);
  expect(changing().unchecked()['crew-connection']).toBe('1 of 3 trips has no crew duty.');
  expect(late().conflicts()).toMatchObject([
    { kind: 'crew-connection', shortfall: 420, severity: 'major', cause },
    { kind: 'late-turnaround', shortfall: 360, cause },
  ]);
});

test('another driver ends it, as does the departure', () => {
  expect(late().crew('M2', ['820']).crew('M1', ['3020']).lines()).toEqual([]);
  expect(late().tick('08:40').changes()).toEqual(['overtaken crew-connection']);
});

test('it obeys its settings, and when off holds nothing up', () => {
  expect(late({ crewSeconds: 0 }).conflicts()[0].shortfall).toBe(120);
  expect(late({ rules: { 'crew-connection': 'off' } }).lines()).toEqual([]);
});

test('a published tight change is trusted', () => {
  expect(changing().trip('820', 'ASD 08:28, ALM 08:55').lines()).toEqual([]);
});

test('a driver who stays on the unit shares its conflict', () => {
  expect(outAndBack().crew('M1', ['3020', '3023']).delay('3020', '10 min').lines()).toEqual([
    'late-turnaround 3020 3023 at ASD',
  ]);
});

test('a cancellation strands the driver, even one who travels', () => {
  const day = changing().crew('M1', [
    { trip: '3020', to: 'BKL' },
    { trip: '820', travels: true },
  ]);

  expect(day.lines().filter((line) => line.startsWith('crew-connection'))).toEqual([]);
  expect(
    day
      .crew('M1', ['3020', { trip: '820', travels: true }])
      .cancel('3020', { from: 'BKL' })
      .conflicts(),
  ).toMatchObject([
    { kind: 'crew-connection', severity: 'critical', cause: { kind: 'cancellation', id: '3020' } },
  ]);
});

test('an overlap is measured by the plan', () => {
  const day = changing().trip('820', 'ASD 08:25, ALM 08:55').delay('3020', '8 min');

  expect(day.conflicts()).toMatchObject([{ severity: 'critical', shortfall: 120, dueAt: time('08:25') }]);
});
