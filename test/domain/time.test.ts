import { describe, expect, test } from 'vitest';
import { outAndBack, railway, seconds, time } from './railway.ts';

describe('closing', () => {
  test('a conflict whose condition ends is resolved', () => {
    const day = outAndBack().delay('3020', '10 min');

    expect(day.at('07:00').delay('3020', '2 min').changes()).toEqual(['resolved late-turnaround']);
  });

  test('a late turnaround is overtaken at the forecast departure, not the planned one', () => {
    const day = outAndBack().delay('3020', '10 min');

    expect(day.tick('08:42:59').changes()).toEqual([]);
    expect(day.engine.isDue(seconds('08:43'), 0)).toBe(true);
    expect(day.tick('08:43').changes()).toEqual(['overtaken late-turnaround']);
  });

  test('or when the train has left', () => {
    const day = outAndBack().delay('3020', '10 min');

    expect(day.depart('3023', 'ASD', '08:40').changes()).toEqual(['overtaken late-turnaround']);
  });

  test('the first such hop skips those that are past', () => {
    const day = railway()
      .send('unit-type.set', { unitType: 'SLT4', seats: 200 })
      .trip('7310', 'UT 08:00, BKL 08:11-08:12, ASD 08:27', { seatsNeeded: 300 })
      .duty('S1', ['7310'], { unitType: 'SLT4' });
    expect(day.tick('08:10').lines()).toEqual(['too-few-seats 7310 at UT']);

    expect(day.tick('08:11').changes()).toEqual(['updated too-few-seats']);
    expect(day.conflicts()).toMatchObject([{ station: 'BKL', dueAt: time('08:12') }]);
    expect(day.tick('08:27').changes()).toEqual(['overtaken too-few-seats']);
  });

  test('an appointment is missed until its end', () => {
    const day = outAndBack().appointment('9547', 'ASD', '10:00', '12:00');

    expect(day.tick('11:59').lines()).toEqual(['maintenance-missed 3023 at ASD']);
    expect(day.tick('12:00').changes()).toEqual(['overtaken maintenance-missed']);
  });

  test('a late report opens again what time had closed', () => {
    const day = outAndBack().delay('3020', '10 min').tick('08:45');

    expect(day.delay('3020', '20 min').changes()).toEqual(['opened late-turnaround']);
  });
});

describe('overdue', () => {
  const tree = () => outAndBack().block('BKL-ASD', { start: '08:05', end: '08:30' });
  const standing = () => tree().depart('3020', 'UT', '08:00').tick('08:30');

  test('a train that never reports is taken to have arrived', () => {
    expect(tree().tick('08:27').changes()).toEqual(['overtaken blocked-route']);
  });

  test('a train that used to report is not', () => {
    expect(standing().tick('12:00').lines()).toEqual(['blocked-route 3020 at BKL overdue']);
  });

  test.each([
    ['its arrival', (day) => day.send('trip.arrived', { trip: '3020', call: 'ASD', time: time('08:29') })],
    ['an actual on a later trip', (day) => day.depart('3023', 'ASD', '08:50')],
    ['a cancellation', (day) => day.cancel('3023', { to: 'BKL' }).cancel('3020', { from: 'BKL' })],
    ['lifting the blockage', (day) => day.send('blockage.lifted', { blockage: 'tree' })],
  ])('%s ends it', (_, end) => {
    expect(end(standing()).lines()).toEqual([]);
  });

  test('an unfit unit stays until a decision replaces it', () => {
    const day = outAndBack().arrive('3020', 'ASD', '08:27').defect('9547', 'immobile').tick('10:00');
    expect(day.lines()).toEqual(['unfit-unit 3023 at ASD overdue']);

    day.send('duty.assigned', { duty: 'A1', unit: '9548', after: time('08:30') });
    expect(day.changes()).toEqual(['resolved unfit-unit']);
  });

  test('a stranded unit stays until its next trip is seen to leave', () => {
    const day = outAndBack().arrive('3020', 'BKL', '08:11').cancel('3020', { from: 'BKL' }).tick('08:40');
    expect(day.lines()).toEqual(['location-break 3020 3023 at ASD overdue']);

    expect(day.depart('3023', 'ASD', '08:45').changes()).toEqual(['overtaken location-break']);
  });
});

describe('the clock', () => {
  test('follows the newest event, and never goes back', () => {
    const day = outAndBack()
      .at('08:00')
      .delay('3020', '1 min')
      .at('07:00')
      .delay('3023', '1 min')
      .tick('06:00');

    expect(day.engine.report().now).toBe(time('08:00'));
  });

  test('the event clock rejects a report over 48 hours after the plan', () => {
    const day = outAndBack().delay('3020', '10 min');

    expect(day.at('09:04:01+2').delay('3020', '0 min').outcomes()).toEqual([
      "rejected: trip.delayed: at is over 48 hours after the known plan's last arrival, 2027-01-04T08:04:00Z",
    ]);
    expect(day.shortfalls()).toEqual({ '3023': '6 min' });
    expect(day.at('09:04+2').delay('3020', '0 min').outcomes()).toEqual(['applied']);
  });

  test('a plan event with such a stamp counts, and leaves the clock alone', () => {
    const day = outAndBack().delay('3020', '10 min').at('05:00+30').station('ASD', { minTurnaround: 420 });

    expect(day.shortfalls()).toEqual({ '3023': '7 min' });
  });

  test('the wall clock rejects an event over 5 minutes ahead, and moves only by ticks', () => {
    const day = outAndBack({ clock: 'wall' }).tick('07:00');
    const receive = (stamp) => {
      const event = day.at(stamp).event('trip.delayed', { trip: '3020', delay: 600 });
      return day.engine.submit([{ event }], seconds('07:00')).outcomes[0];
    };

    expect(receive('07:05:01').reason).toContain('at is over 5 minutes ahead of the wall clock');
    expect(day.shortfalls()).toEqual({});
    expect(receive('07:05').status).toBe('applied');
    expect(day.engine.now).toBe(seconds('07:00'));
  });

  test('a fixed clock stays where it was put', () => {
    const day = outAndBack({ clock: 'fixed' }).tick('07:00').at('12:00').delay('3020', '10 min');

    expect(day.shortfalls()).toEqual({ '3023': '6 min' });
  });
});
