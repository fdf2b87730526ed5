import { describe, expect, test } from 'vitest';
import { outAndBack, time } from './railway.ts';

const UT = { lat: 52.089, lon: 5.11 };
const BKL = { lat: 52.171, lon: 4.99 };
const ASD = { lat: 52.379, lon: 4.9 };

const mapped = (settings = {}) =>
  outAndBack(settings).station('UT', UT).station('BKL', BKL).station('ASD', ASD);
const locate = (day, stamp, where) => day.at(stamp).send('unit.located', { unit: '9547', ...where });

describe('position-mismatch', () => {
  const leftBehind = (settings = {}, where = UT) =>
    locate(
      mapped(settings)
        .depart('3020', 'UT', '08:00')
        .depart('3020', 'BKL', '08:11')
        .arrive('3020', 'ASD', '08:27'),
      '08:30',
      where,
    );

  test.each([UT, { station: 'UT' }])('the train is in, and its unit reports from %j', (where) => {
    expect(leftBehind({}, where).conflicts()).toMatchObject([
      { kind: 'position-mismatch', station: 'ASD', trips: ['3023'], cause: { kind: 'position', id: '9547' } },
    ]);
  });

  test('a better fix ends it, as does its age', () => {
    expect(locate(leftBehind(), '08:31', ASD).changes()).toEqual(['resolved position-mismatch']);
    expect(leftBehind().tick('08:40').changes()).toEqual(['overtaken position-mismatch']);
  });

  test('it obeys its settings', () => {
    expect(leftBehind({ freshSeconds: 60 }).tick('08:31').lines()).toEqual([]);
    expect(leftBehind({ positionMetres: 40_000 }).lines()).toEqual([]);
  });

  test('a train that is late, reported or not, is no mismatch', () => {
    expect(locate(mapped(), '08:25', UT).lines()).toEqual([]);
    expect(locate(mapped().delay('3020', '60 min'), '09:00', UT).lines()).toEqual([
      'late-turnaround 3020 3023 at ASD',
    ]);
  });

  test('nor is one that is held for hours after its last actual', () => {
    expect(
      locate(mapped().depart('3020', 'UT', '08:00'), '11:00', { lat: 52.12, lon: 5.06 }).lines(),
    ).toEqual([]);
  });

  test('a unit is too far off to be in time for its first train', () => {
    expect(locate(mapped(), '07:30', ASD).lines()).toEqual([]);
    expect(locate(mapped(), '07:58', ASD).lines()).toEqual(['position-mismatch 3020 at UT']);
    expect(locate(mapped().delay('3020', '4 min'), '07:58', ASD).lines()).toEqual([]);
  });

  test('it needs positions and fixes', () => {
    expect(outAndBack().unchecked()['position-mismatch']).toMatch(/never been located.*no position/);
    expect(locate(mapped(), '08:00', UT).unchecked()['position-mismatch']).toBeUndefined();
  });
});

describe('silent-feed', () => {
  /** A source is heard in each of the ten minutes up to an hour. */
  function heardUntil(hour, day, minutes = 10) {
    for (let left = minutes - 1; left >= 0; left--) {
      const at = new Date(Date.parse(time(hour)) - left * 60_000).toISOString();
      day.at(hour).send('trip.updated', { trip: '3020', source: 'describer', calls: [], at });
    }
    return day;
  }

  test('a source stops while trains run, until it is heard again', () => {
    const day = heardUntil('08:05', outAndBack());

    expect(day.tick('08:14').lines()).toEqual([]);
    expect(day.tick('08:15').conflicts()).toMatchObject([
      { kind: 'silent-feed', severity: 'critical', cause: { kind: 'feed', id: 'describer' } },
    ]);
    expect(day.depart('3020', 'BKL', '08:15', { source: 'describer' }).changes()).toEqual([
      'resolved silent-feed',
    ]);
  });

  test('it obeys its setting, and lasts a day at most', () => {
    const day = heardUntil('08:05', outAndBack({ silenceSeconds: 300 }));

    expect(day.tick('08:10').changes()).toEqual(['opened silent-feed']);
    expect(day.tick('08:10+1').changes()).toEqual(['overtaken silent-feed']);
  });

  test('the night is silent, until the first train has run for ten minutes', () => {
    const day = heardUntil('05:30', outAndBack());

    expect(day.tick('08:09').lines()).toEqual([]);
    expect(day.tick('08:10').lines()).toEqual(['silent-feed at UT']);
  });

  test('a long trip counts before a short one that arrives first', () => {
    const day = heardUntil('05:30', outAndBack().train('night', 'BD 06:00, GN 10:00'));

    expect(day.tick('06:10').lines()).toEqual(['silent-feed at BD']);
  });

  test('a source that was heard a few times is not watched', () => {
    const day = heardUntil('08:05', outAndBack(), 9).tick('08:30');

    expect(day.lines()).toEqual([]);
    expect(day.unchecked()['silent-feed']).toBe('No source has reported regularly.');
  });

  test("a unit's GPS may be quiet while it stands, and not while it runs", () => {
    const day = locate(locate(mapped(), '06:00', UT), '06:01', UT);

    expect(day.tick('08:09').lines()).toEqual([]);
    expect(day.tick('08:10').conflicts()).toMatchObject([
      { kind: 'silent-feed', severity: 'minor', units: ['9547'] },
    ]);
    expect(locate(day, '08:11', BKL).changes()).toEqual(['resolved silent-feed']);
  });
});
