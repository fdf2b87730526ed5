import { describe, expect, test } from 'vitest';
import { outAndBack, time } from './railway.ts';

const TOMORROW = { date: '2027-01-05' };

const typed = (settings = {}) =>
  outAndBack(settings)
    .send('unit-type.set', { unitType: 'ICM', length: 100 })
    .send('unit.set', { unit: '9547', unitType: 'ICM' });

describe('stabling-full', () => {
  const yard = (settings = {}) =>
    typed(settings)
      .station('ASD', { stablingLength: 150 })
      .send('unit.set', { unit: '4011', unitType: 'ICM', station: 'ASD' });

  test('a unit that turns takes no room, unless that counts as stabling', () => {
    expect(yard().lines()).toEqual([]);
    expect(yard({ stablingSeconds: 600 }).lines()).toEqual(['stabling-full at ASD']);
    expect(yard().unchecked()['stabling-full']).toMatch(/no stablingLength/);
  });

  test('a cancellation leaves one unit too many, until it is undone', () => {
    const day = yard().cancel('3023');

    expect(day.conflicts()).toMatchObject([
      {
        kind: 'stabling-full',
        dueAt: time('08:27'),
        shortfall: 50,
        units: ['4011', '9547'],
        cause: { kind: 'cancellation', id: '3023' },
      },
    ]);
    expect(day.send('trip.reinstated', { trip: '3023' }).changes()).toEqual(['resolved stabling-full']);
  });

  test('it ends when one of them is planned to leave', () => {
    const day = yard().retime('3023', 'ASD', '09:30');

    expect(day.tick('09:29').lines()).toEqual(['stabling-full at ASD']);
    expect(day.tick('09:30').changes()).toEqual(['overtaken stabling-full']);
  });
});

describe('off-balance', () => {
  const twoDays = () =>
    typed()
      .trip('3010', 'UT 06:00+1, BKL 06:11+1', TOMORROW)
      .duty('B1', ['3010'], { unitType: 'ICM', ...TOMORROW });

  test('it needs the next day', () => {
    expect(typed().unchecked()['off-balance']).toBe("Tomorrow's duties are not known.");
    expect(twoDays().lines()).toEqual([]);
    expect(twoDays().unchecked()['off-balance']).toBeUndefined();
  });

  test('the last train is cancelled, and the first one back has no unit', () => {
    const day = twoDays().cancel('3023');

    expect(day.conflicts()).toMatchObject([
      {
        kind: 'off-balance',
        station: 'UT',
        shortfall: 1,
        dueAt: time('06:00+1'),
        cause: { kind: 'cancellation', id: '3023' },
      },
    ]);
    expect(day.conflicts()[0].message).toMatch(/too many at ASD/);
    expect(day.tick('06:00+1').changes()).toEqual(['overtaken off-balance']);
  });

  test('a spare that may be anywhere is no all-clear', () => {
    const day = twoDays().cancel('3023').send('unit.set', { unit: '4011', unitType: 'ICM' });

    expect(day.unchecked()['off-balance']).toMatch(/no known place: 4011/);
  });

  test.each([
    ['UT', ['resolved off-balance']],
    [undefined, ['resolved off-balance']],
    ['BKL', []],
  ])('a spare at %s gives %j', (station, changes) => {
    expect(
      twoDays()
        .cancel('3023')
        .send('unit.set', { unit: '4011', unitType: 'ICM', station })
        .changes()
        .filter((each) => !each.startsWith('updated')),
    ).toEqual(changes);
  });
});

describe('service-overdue', () => {
  const measured = (kmToService, settings = {}) =>
    outAndBack(settings)
      .section('UT-BKL', { km: 12 })
      .section('BKL-ASD', { km: 27 })
      .send('unit.set', { unit: '9547', kmToService });

  test('a unit may use up its kilometres, and no more', () => {
    expect(measured(78).lines()).toEqual([]);
    expect(measured(50).conflicts()).toMatchObject([
      { kind: 'service-overdue', trips: ['3023'], shortfall: 28 },
    ]);
    expect(measured(undefined).unchecked()['service-overdue']).toMatch(/no kmToService/);
  });

  test('an appointment in time ends it, as does its last arrival', () => {
    expect(measured(50).appointment('9547', 'ASD', '08:28', '08:36').changes()).toEqual([
      'resolved service-overdue',
    ]);
    expect(measured(50).tick('09:04').changes()).toEqual(['overtaken service-overdue']);
  });

  test('it names the decision that gave a unit the work', () => {
    const day = measured(78)
      .send('unit.set', { unit: '4011', kmToService: 10 })
      .send('duty.assigned', { duty: 'A1', unit: '4011', id: 'swap' });

    expect(day.conflicts()).toMatchObject([{ units: ['4011'], cause: { kind: 'decision', id: 'swap' } }]);
  });

  test('the kilometres of a day that is dropped still count', () => {
    const day = measured(80, { retentionSeconds: 3600 })
      .trip('3010', 'UT 06:00+1, BKL 06:11+1', TOMORROW)
      .duty('B1', ['3010'], { unit: '9547', ...TOMORROW })
      .sweep('05:00+1');

    expect(day.engine.railway.facts.trips.size).toBe(1);
    expect(day.conflicts()).toMatchObject([{ kind: 'service-overdue', shortfall: 10 }]);
  });
});
