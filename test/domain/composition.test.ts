import { describe, expect, test } from 'vitest';
import { outAndBack, railway, time } from './railway.ts';

describe('restricted-unit', () => {
  const faultyCab = (settings = {}) => outAndBack(settings).defect('9547', 'not-leading', { cab: 'A' });
  const cabB = { unit: '9547', cab: 'B', trip: '3020' };

  test('a faulty cab leads after the turn, until the defect is cleared', () => {
    const day = faultyCab().send('unit.oriented', cabB);

    expect(day.lines()).toEqual(['restricted-unit 3023 at ASD']);
    expect(day.conflicts()[0].cause).toEqual({ kind: 'defect', id: 'brakes' });
    expect(day.send('defect.cleared', { defect: 'brakes' }).changes()).toEqual(['resolved restricted-unit']);
  });

  test('it ends when the trip is in', () => {
    expect(faultyCab().send('unit.oriented', cabB).tick('09:04').changes()).toEqual([
      'overtaken restricted-unit',
    ]);
  });

  test('an unknown orientation is unchecked', () => {
    expect(faultyCab().lines()).toEqual([]);
    expect(faultyCab().unchecked()['restricted-unit']).toMatch(/unknown order or orientation/);
  });

  test('a train that goes round a loop keeps its cab at the rear', () => {
    const calls = [
      { station: 'ASD', departure: time('08:37'), reverses: false },
      { station: 'BKL', arrival: time('08:53') },
    ];

    expect(faultyCab().send('unit.oriented', cabB).send('trip.set', { trip: '3023', calls }).lines()).toEqual(
      [],
    );
  });

  test('a unit behind another may run, whatever its cabs', () => {
    const day = railway()
      .trip('3020', 'UT 08:00, ASD 08:27')
      .duty('A1', [{ trip: '3020', position: 1 }], { unit: '9547' })
      .duty('A2', [{ trip: '3020', position: 2 }], { unit: '4011' });

    expect(day.defect('4011', 'not-leading').lines()).toEqual([]);
    expect(day.defect('9547', 'not-leading').lines()).toEqual(['restricted-unit 3020 at UT']);
  });

  test('the orientation outlasts the day on which it was reported', () => {
    const day = faultyCab({ retentionSeconds: 3600 })
      .send('unit.oriented', cabB)
      .trip('3030', 'UT 08:00+1, BKL 08:11+1, ASD 08:27+1', { date: '2027-01-05' })
      .trip('3033', 'ASD 08:37+1, BKL 08:53+1, UT 09:04+1', { date: '2027-01-05' })
      .duty('A1', ['3030', '3033'], { unit: '9547', date: '2027-01-05' })
      .sweep('07:00+1');

    expect(day.engine.railway.facts.trips.size).toBe(2);
    expect(day.lines()).toEqual(['restricted-unit 3033 at ASD']);
  });
});

/** 4011 stays behind at ZL, from the given place in a train of two. */
const parting = (position, settings = {}) =>
  railway(settings)
    .trip('520', 'UT 08:00, ZL 08:50-08:52, GN 09:50')
    .duty('A1', [{ trip: '520', position: 3 - position }], { unit: '9547' })
    .duty('A2', [{ trip: '520', to: 'ZL', position }], { unit: '4011' });

describe('wrong-end', () => {
  test('the front unit cannot stay behind, and the rear one can', () => {
    expect(parting(1).conflicts()).toMatchObject([
      { kind: 'wrong-end', station: 'ZL', dueAt: time('08:52'), cause: { kind: 'plan' } },
    ]);
    expect(parting(2).lines()).toEqual([]);
  });

  test('it closes when both run on, or when the train has left', () => {
    expect(parting(1).duty('A2', ['520'], { unit: '4011' }).changes()).toEqual(['resolved wrong-end']);
    expect(parting(1).delay('520', '5 min').tick('08:56').lines()).toEqual(['wrong-end 520 at ZL']);
    expect(parting(1).tick('08:52').changes()).toEqual(['overtaken wrong-end']);
  });

  test('a train that reverses there leaves its front unit behind with ease', () => {
    expect(parting(1).trip('520', 'UT 08:00, ZL 08:50-08:52, UT 09:50').lines()).toEqual([]);
  });

  test('with time to shunt, any order will do', () => {
    expect(parting(1, { shuntSeconds: 120 }).lines()).toEqual([]);
  });

  test('an unknown order is unchecked', () => {
    const day = parting(1).duty('A1', ['520'], { unit: '9547' });

    expect(day.lines()).toEqual([]);
    expect(day.unchecked()['wrong-end']).toMatch(/unknown order/);
  });
});

describe('coupling-not-possible', () => {
  const cutShort = (settings = {}) =>
    parting(2, settings)
      .duty('A2', [{ trip: '520', position: 2 }], { unit: '4011' })
      .send('duty.cut', { duty: 'A2', after: time('08:51'), id: 'cut' });

  test('a published tight split is trusted, and listed as unchecked', () => {
    expect(parting(2).lines()).toEqual([]);
    expect(parting(2).unchecked()['coupling-not-possible']).toMatch(/does not say whether it allows one/);
  });

  test('the same split is too tight if a decision brings it about', () => {
    expect(cutShort().conflicts()).toMatchObject([
      { kind: 'coupling-not-possible', shortfall: 60, cause: { kind: 'decision', id: 'cut' } },
    ]);
    expect(cutShort({ couplingSeconds: 120 }).lines()).toEqual([]);
    expect(cutShort().tick('08:52').changes()).toEqual(['overtaken coupling-not-possible']);
  });

  test('what a station states holds for the plan too', () => {
    const day = parting(2);

    expect(day.station('ZL', { coupling: false }).conflicts()).toMatchObject([{ severity: 'critical' }]);
    expect(day.station('ZL', { couplingTime: 300 }).conflicts()).toMatchObject([
      { severity: 'major', shortfall: 180 },
    ]);
    expect(day.station('ZL', { couplingTime: 120 }).changes()).toEqual(['resolved coupling-not-possible']);
  });

  test('a double set that turns as one is not coupled', () => {
    expect(
      outAndBack().duty('A2', ['3020', '3023'], { unit: '4011' }).station('ASD', { coupling: false }).lines(),
    ).toEqual([]);
  });
});
