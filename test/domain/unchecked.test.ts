import { describe, expect, test } from 'vitest';
import { CORE_RULES, kindsOf, RULES } from '../../domain/rules/index.ts';
import { outAndBack, railway } from './railway.ts';

/** All that the core rules need. The others say what they lack in their own tests. */
const complete = () =>
  railway({}, CORE_RULES)
    .send('unit-type.set', { unitType: 'ICM3', family: 'ICM', length: 81, seats: 228 })
    .station('UT', { platforms: [{ platform: '5', length: 340 }] })
    .station('ASD', { platforms: [{ platform: '2', length: 340 }] })
    .trip('3020', 'UT 08:00 p5, ASD 08:27 p2', { seatsNeeded: 200 })
    .duty('A1', ['3020'], { unit: '4011', unitType: 'ICM3' });

describe('missing data', () => {
  test('nothing is unchecked where all is known', () => {
    expect(complete().unchecked()).toEqual({});
  });

  test('everything is, before the first trip and after the last', () => {
    const every = (reason) => Object.fromEntries(kindsOf(RULES).map((kind) => [kind, reason]));

    expect(railway().unchecked()).toEqual(every('No trips are known.'));
    expect(outAndBack().tick('09:30').unchecked()).toEqual(
      every(expect.stringContaining('The known plan has ended.')),
    );
  });

  test.each([
    [
      'too-long',
      '1 of 1 trips has a stop with no platform, or no platform length.',
      (day) => day.station('ASD'),
    ],
    [
      'too-few-seats',
      '1 of 1 trips has no seatsNeeded.',
      (day) => day.trip('3020', 'UT 08:00 p5, ASD 08:27 p2'),
    ],
    [
      'unfit-unit',
      '1 of 1 trips has a duty with no unit.',
      (day) => day.duty('A1', ['3020'], { unitType: 'ICM3' }),
    ],
    ['unfit-unit', 'The unit is not known for defect brakes.', (day) => day.defect('4099', 'immobile')],
    ['blocked-route', 'No known track for blockage tree.', (day) => day.block('GVC-RTD')],
    [
      'maintenance-missed',
      'No trip or station for the unit of appointment M1.',
      (day) => day.appointment('4099', 'UT', '10:00', '12:00'),
    ],
  ])('%s: %s', (kind, reason, change) => {
    expect(change(complete()).unchecked()).toEqual({ [kind]: reason });
  });

  test('unknown seats leave a hop unchecked, while known lengths still count', () => {
    const day = complete()
      .trip('3020', 'UT 08:00 p5, ASD 08:27 p2', { seatsNeeded: 400 })
      .station('ASD', { platforms: [{ platform: '2', length: 80 }] })
      .duty('A2', ['3020'], { unit: '4099' });

    expect(day.lines()).toEqual(['too-long 3020 at ASD']);
    expect(Object.keys(day.unchecked())).toEqual(['cannot-couple', 'too-few-seats', 'too-long']);
  });

  test('a stand-in duty leaves the link rules unchecked', () => {
    const day = complete().duty('A1', ['3020'], { unitType: 'ICM3', standIn: true });

    expect(Object.keys(day.unchecked())).toEqual([
      'double-booking',
      'late-turnaround',
      'location-break',
      'unfit-unit',
    ]);
  });
});

describe('a rule that throws', () => {
  /** The usual rules, and one that throws when `fails` says so. */
  function withFaulty(fails) {
    const check = (run, forecast) => {
      if (fails(run, forecast)) throw new Error('no such thing');
      return [];
    };
    return [...RULES, { kind: 'faulty', timed: true, check }];
  }

  test('on an event, undoes that event alone', () => {
    const hourLate = (run, forecast) => forecast.times[1] - run.planned[1] >= 3600;
    const day = outAndBack({}, withFaulty(hourLate));

    day.last = day.engine.apply([
      day.at('06:00').event('trip.delayed', { trip: '3020', delay: 600 }),
      day.at('07:00').event('trip.delayed', { trip: '3023', delay: 3600 }),
      day.at('06:00').event('station.set', { station: 'ASD', minTurnaround: 420 }),
    ]);

    expect(day.outcomes()).toEqual(['applied', 'rejected: the rule faulty failed: no such thing', 'applied']);
    expect(day.shortfalls()).toEqual({ '3023': '7 min' });
    expect(day.engine.report()).toMatchObject({ now: '2027-01-04T06:00:00+01:00', input: { rejected: 1 } });
    expect(day.unchecked().faulty).toBeUndefined();
  });

  test('on a tick, is unchecked until it works again, and the other rules go on', () => {
    let broken = false;
    const day = outAndBack(
      {},
      withFaulty(() => broken),
    ).delay('3020', '10 min');

    broken = true;
    expect(day.tick('08:43').changes()).toEqual(['overtaken late-turnaround']);
    expect(day.unchecked().faulty).toBe('The rule failed: no such thing.');

    broken = false;
    expect(day.delay('3023', '8 min').unchecked().faulty).toBeUndefined();
  });
});
