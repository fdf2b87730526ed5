import { describe, expect, test } from 'vitest';
import { outAndBack, railway, time } from './railway.ts';

describe('not-cleared', () => {
  const highSpeed = () =>
    outAndBack()
      .send('unit-type.set', { unitType: 'ICNG', equipment: ['etcs', '25kV'] })
      .send('unit-type.set', { unitType: 'ICM', equipment: [] })
      .send('unit.set', { unit: '9547', unitType: 'ICNG' })
      .send('unit.set', { unit: '4011', unitType: 'ICM' })
      .section('BKL-ASD', { requires: ['ETCS', '25 kV'] });
  const swapped = () =>
    highSpeed().send('duty.assigned', { duty: 'A1', unit: '4011', after: time('08:30'), id: 'swap' });

  test('equipment counts however it is spelt', () => {
    expect(highSpeed().lines()).toEqual([]);
    expect(highSpeed().unchecked()['not-cleared']).toMatch(/does not say what it requires/);
  });

  test('a unit without it is swapped in, until it is equipped or past the section', () => {
    expect(swapped().conflicts()).toMatchObject([
      { kind: 'not-cleared', trips: ['3023'], cause: { kind: 'decision', id: 'swap' } },
    ]);
    expect(swapped().send('unit.set', { unit: '4011', unitType: 'ICNG' }).changes()).toEqual([
      'resolved not-cleared',
    ]);
    expect(swapped().tick('08:53').changes()).toEqual(['overtaken not-cleared']);
  });

  test('unknown equipment is unchecked', () => {
    const day = swapped().section('UT-BKL', { requires: [] }).send('unit-type.set', { unitType: 'ICM' });

    expect(day.lines()).toEqual([]);
    expect(day.unchecked()['not-cleared']).toMatch(/unknown equipment/);
  });
});

describe('platform-clash', () => {
  const following = (settings = {}) =>
    railway(settings)
      .train('3020', 'UT 08:00, BKL 08:10-08:12 p5, ASD 08:27')
      .train('820', 'UT 08:05, BKL 08:15-08:17 p5, ASD 08:32');
  const late = (settings = {}) => following(settings).delay('3020', '4 min');

  test('a late train is still there when the next comes', () => {
    expect(following().lines()).toEqual([]);
    expect(late().conflicts()).toMatchObject([
      {
        kind: 'platform-clash',
        trips: ['3020', '820'],
        shortfall: 60,
        severity: 'minor',
        cause: { kind: 'delay', id: '3020' },
      },
    ]);
    expect(late().unchecked()['platform-clash']).toMatch(/a stop with no platform/);
  });

  test('another platform ends it, as does time', () => {
    expect(late().send('trip.replatformed', { trip: '820', call: 'BKL', platform: '6' }).changes()).toEqual([
      'resolved platform-clash',
    ]);
    expect(late().tick('08:16').changes()).toEqual(['overtaken platform-clash']);
  });

  test('it obeys its settings', () => {
    expect(late({ clashSeconds: 90 }).lines()).toEqual([]);
    expect(late({ majorSeconds: 60 }).conflicts()).toMatchObject([{ severity: 'major' }]);
  });

  test("the plan's own overlap is a plan finding until it grows", () => {
    const day = following().trip('820', 'UT 08:05, BKL 08:11-08:17 p5, ASD 08:32');

    expect(day.engine.report()).toMatchObject({ conflicts: [], planFindings: [{ shortfall: 60 }] });
    expect(day.delay('3020', '1 min').lines()).toEqual(['platform-clash 3020 820 at BKL']);
  });

  const turning = () =>
    railway()
      .trip('3020', 'UT 08:00, ASD 08:27 p5')
      .trip('3023', 'ASD 08:45 p5, UT 09:12')
      .duty('A1', ['3020', '3023']);

  test('a turn on one platform is one train, however late', () => {
    expect(turning().delay('3020', '15 min').engine.report()).not.toHaveProperty('planFindings');
    expect(turning().delay('3020', '25 min').lines()).toEqual(['late-turnaround 3020 3023 at ASD']);
  });

  test('the first of two units that join holds the platform until they leave', () => {
    const day = turning()
      .trip('3022', 'UT 08:10, ASD 08:40 p5')
      .duty('A0', ['3022', '3023'])
      .train('820', 'HLM 08:00, ASD 08:20 p5, ALM 08:50')
      .delay('820', '12 min');

    expect(day.lines()).toEqual(['platform-clash 3023 820 at ASD']);
  });

  test('a closed platform catches only the trains that are due on it then', () => {
    const day = following().block('BKL', { platform: '5', end: '08:15' });

    expect(day.conflicts()).toMatchObject([
      { kind: 'platform-clash', trips: ['3020'], cause: { kind: 'blockage', id: 'tree' } },
    ]);
    expect(day.send('blockage.lifted', { blockage: 'tree' }).changes()).toEqual(['resolved platform-clash']);
  });
});

describe('single-track-clash', () => {
  const crossing = (settings = {}) =>
    railway(settings)
      .section('ZL-DL', { singleTrack: true })
      .section('DL-OMN', { singleTrack: true })
      .train('3820', 'ZL 08:00, DL 08:10-08:12, OMN 08:22')
      .train('3823', 'OMN 08:00, DL 08:10-08:12, ZL 08:22');
  const late = (settings = {}) => crossing(settings).delay('3820', '6 min');

  test('a train is late for its crossing', () => {
    expect(crossing().lines()).toEqual([]);
    expect(late().conflicts()).toMatchObject([
      {
        kind: 'single-track-clash',
        station: 'DL',
        shortfall: 240,
        dueAt: time('08:12'),
        cause: { kind: 'delay', id: '3820' },
      },
    ]);
    expect(late({ clashSeconds: 300 }).lines()).toEqual([]);
  });

  test('holding the other train ends it, as does time', () => {
    expect(late().retime('3823', 'DL', '08:16').changes()).toEqual(['resolved single-track-clash']);
    expect(late().tick('08:16').changes()).toEqual(['overtaken single-track-clash']);
  });

  test('trains may follow each other', () => {
    expect(
      crossing().cancel('3823').train('3822', 'ZL 08:15, DL 08:25').delay('3820', '10 min').lines(),
    ).toEqual([]);
  });

  test('a section that does not say is unchecked', () => {
    const day = late().section('ZL-DL');

    expect(day.lines()).toEqual([]);
    expect(day.unchecked()['single-track-clash']).toMatch(/whether it is single track/);
  });
});
