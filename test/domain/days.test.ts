import { describe, expect, test } from 'vitest';
import { outAndBack, railway, time } from './railway.ts';
import { restarted } from './restarted.ts';

/** Gives unit 9547, which ends the first day at UT, one trip on a later day. */
function later(day, days, from) {
  const date = time(`00:00+${days}`).slice(0, 10);
  return day
    .trip('700', `${from} 07:00+${days}, GVC 07:40+${days}`, { date })
    .duty('B1', ['700'], { date, unit: '9547' });
}

describe('a rotation', () => {
  test('runs on from one day into the next', () => {
    expect(later(outAndBack(), 1, 'UT').lines()).toEqual([]);
    expect(later(outAndBack(), 1, 'ASD').conflicts()).toMatchObject([
      { kind: 'location-break', date: '2027-01-05', trips: ['3023', '700'], duties: ['A1', 'B1'] },
    ]);
  });

  test('does not join the duties of two days that have no unit', () => {
    const day = railway()
      .train('1', 'UT 08:00, ASD 08:27')
      .trip('1', 'UT 08:00+1, ASD 08:27+1', { date: '2027-01-05' })
      .duty('1', ['1'], { date: '2027-01-05' });

    expect(day.lines()).toEqual([]);
  });

  test('carries a delay over midnight, to a leg of another date', () => {
    const day = railway({ minTurnaround: '6 min' })
      .trip('1490', 'UT 23:30, ASD 23:57')
      .trip('1401', 'ASD 00:07+1, UT 00:34+1', { date: '2027-01-05' })
      .duty('N1', ['1490', { trip: '1401', date: '2027-01-05' }]);

    expect(day.delay('1490', '10 min').shortfalls()).toEqual({ '1401': '6 min' });
  });

  test('restarts where a unit is said to stand', () => {
    const day = later(outAndBack(), 1, 'ASD').at('23:00');

    expect(day.send('unit.set', { unit: '9547', station: 'ASD' }).lines()).toEqual([]);
    expect(day.send('unit.set', { unit: '9547', station: 'RTD' }).lines()).toEqual([
      'location-break 700 at ASD',
    ]);
  });

  test('passes no delay across a restart', () => {
    const day = outAndBack().delay('3020', '10 min').at('08:30');

    expect(day.send('unit.set', { unit: '9547', station: 'ASD' }).lines()).toEqual([]);
  });
});

describe('a sweep', () => {
  const datesOf = (day, trip) => day.engine.timetable.instances(trip).map(({ date }) => date);

  test('drops a day only when its last arrival is over 48 hours ago', () => {
    expect(datesOf(outAndBack().sweep('09:00+2'), '3020')).toEqual(['2027-01-04']);
    expect(datesOf(outAndBack().sweep('09:05+2'), '3020')).toEqual([]);
  });

  test.each([
    ['UT', []],
    ['ASD', ['location-break 700 at ASD']],
  ])("carries a unit's place forward, for a later trip from %s", (from, lines) => {
    expect(later(outAndBack().sweep('10:00+2'), 3, from).lines()).toEqual(lines);
  });

  test('keeps open a break between the dropped day and a later one', () => {
    const day = later(outAndBack(), 3, 'ASD').sweep('10:00+2');

    expect(day.lines()).toEqual(['location-break 700 at ASD']);
  });

  test('does not move a unit that was placed since', () => {
    const day = outAndBack().at('23:00').send('unit.set', { unit: '9547', station: 'ASD' }).sweep('10:00+2');

    expect(later(day, 3, 'ASD').lines()).toEqual([]);
  });

  test('closes what was overdue on the dropped day', () => {
    const day = outAndBack().arrive('3020', 'ASD', '08:27').defect('9547', 'immobile');

    expect(day.sweep('10:00+2').changes()).toEqual(['overtaken unfit-unit']);
  });

  test('leaves nothing of a day but its stations and units', () => {
    const day = outAndBack()
      .delay('3020', '10 min', { id: 'r1' })
      .cancel('3023')
      .block('UT-BKL', { end: '12:00' })
      .appointment('9547', 'UT', '10:00', '12:00')
      .send('defect.cleared', { defect: 'brakes' })
      .tick('13:00')
      .sweep('14:00+2');

    const filled = day.engine.durable.filter(({ size }) => size > 0).map(({ name }) => name);
    expect(filled.sort()).toEqual(['engine', 'stations', 'units']);
  });
});

describe('a restart of the engine', () => {
  test('announces nothing, and goes on where it stopped', () => {
    const day = outAndBack().delay('3020', '10 min', { id: 'r1' }).delay('3024', '5 min');
    const before = day.engine.report();
    const { engine, changes } = restarted(day.engine);
    day.engine = engine;

    expect(changes).toEqual([]);
    expect(engine.report()).toEqual(before);
    expect(day.delay('3020', '20 min', { id: 'r1' }).changes()).toEqual([]);
    expect(day.trip('3024', 'UT 09:13, ASD 09:40').outcomes()).toEqual(['applied', 'applied']);
  });

  test('announces what new settings change', () => {
    const day = outAndBack().delay('3020', '6 min');

    expect(restarted(day.engine, { settings: { toleranceSeconds: 180 } }).changes).toMatchObject([
      { change: 'closed', reason: 'resolved', conflict: { kind: 'late-turnaround' } },
    ]);
  });
});
