import { describe, expect, test } from 'vitest';
import { outAndBack, time } from './railway.ts';

const STRANDED = ['location-break 3020 3023 at ASD'];

describe('order', () => {
  test('of two reports the newer stands, and on a tie the later arrival', () => {
    const day = outAndBack().at('07:10').delay('3020', '10 min');

    expect(day.at('07:00').delay('3020', '20 min').shortfalls()).toEqual({ '3023': '6 min' });
    expect(day.outcomes()).toEqual(['superseded']);
    expect(day.at('07:10').delay('3020', '8 min').shortfalls()).toEqual({ '3023': '4 min' });
  });

  test.each([
    ['a defect', 'defect.cleared', { defect: 'brakes' }, (day) => day.defect('9547', 'immobile')],
    ['a blockage', 'blockage.lifted', { blockage: 'tree' }, (day) => day.block('BKL')],
    ['a cancellation', 'trip.reinstated', { trip: '3020' }, (day) => day.cancel('3020', { from: 'BKL' })],
    ['a trip', 'trip.removed', { trip: '9' }, (day) => day.trip('9', 'UT 10:00, ASD 10:27')],
  ])('%s that arrives after its own end stays ended', (_, type, fields, begin) => {
    const day = outAndBack().at('07:10').send(type, fields);

    expect(begin(day.at('07:00')).lines()).toEqual([]);
    expect(begin(day.at('07:20')).lines()).not.toEqual([]);
  });

  test('cancellations add up, and a source reinstates only its own', () => {
    const day = outAndBack()
      .cancel('3020', { from: 'BKL', source: 'desk' })
      .cancel('3020', { from: 'BKL', source: 'feed' });

    expect(day.send('trip.reinstated', { trip: '3020', source: 'feed' }).lines()).toEqual(STRANDED);
    expect(day.send('trip.reinstated', { trip: '3020' }).lines()).toEqual([]);
  });
});

describe('replacing', () => {
  test('a report follows its call into a new plan, and goes with it', () => {
    const day = outAndBack().delay('3020', '10 min', { call: 1 });

    expect(day.trip('3020', 'UT 08:00, MAS 08:05, BKL 08:11, ASD 08:28').shortfalls()).toEqual({
      '3023': '7 min',
    });
    expect(day.trip('3020', 'UT 08:00, MAS 08:05, ASD 08:28').shortfalls()).toEqual({});
  });

  test('an actual keeps its time under a new plan', () => {
    const day = outAndBack().arrive('3020', 'ASD', '08:35');

    expect(day.trip('3020', 'UT 08:03, BKL 08:14, ASD 08:30').shortfalls()).toEqual({ '3023': '4 min' });
  });

  test('a duty sent again keeps decisions, and a changed one does not', () => {
    const day = outAndBack()
      .defect('9547', 'immobile')
      .send('duty.assigned', { duty: 'A1', unit: '9548' })
      .at('06:00');

    expect(day.duty('A1', ['3020', '3023'], { unit: '9547' }).lines()).toEqual([]);
    expect(day.duty('A1', ['3020'], { unit: '9547' }).lines()).toEqual([
      'unfit-unit 3020 at UT',
      'uncovered-leg 3023 at ASD',
    ]);
  });
});

describe('removing', () => {
  test('a trip takes its live facts with it, and its duty takes it up again when it returns', () => {
    const day = outAndBack().delay('3020', '10 min').at('06:00');

    expect(day.send('trip.removed', { trip: '3020' }).changes()).toEqual(['resolved late-turnaround']);
    expect(day.at('07:00').trip('3020', 'UT 08:00, ASD 08:33').shortfalls()).toEqual({ '3023': '2 min' });
  });

  test('a duty leaves its trips uncovered', () => {
    expect(outAndBack().send('duty.removed', { duty: 'A1' }).lines()).toEqual([
      'uncovered-leg 3020 at UT',
      'uncovered-leg 3023 at ASD',
    ]);
  });

  test('a unit forgets where it stood', () => {
    const day = outAndBack().send('unit.set', { unit: '9547', station: 'GVC' });

    expect(day.send('unit.removed', { unit: '9547' }).changes()).toEqual(['resolved location-break']);
  });

  test('an appointment can no longer be missed', () => {
    const day = outAndBack().appointment('9547', 'GVC', '10:00', '12:00');

    expect(day.send('maintenance.removed', { maintenance: 'M1' }).changes()).toEqual([
      'resolved maintenance-missed',
    ]);
  });
});

describe('decisions', () => {
  const unitsAtFault = (day) =>
    day.conflicts().map(({ trips, station, units }) => `${trips} ${station} ${units}`);
  const failed = () => outAndBack().defect('9547', 'immobile');
  const assign = (day, unit, after) =>
    day.send('duty.assigned', { duty: 'A1', unit, after: after && time(after) });

  test('a new unit takes over from the next leg, unless told otherwise', () => {
    expect(unitsAtFault(assign(failed().at('08:05'), '9548'))).toEqual(['3020 UT 9547']);
    expect(unitsAtFault(assign(failed(), '9548', '08:53'))).toEqual(['3020 UT 9547', '3023 ASD 9547']);
  });

  test('a leg that was cut is whole again when its unit returns', () => {
    const day = failed();
    const before = day.conflicts();

    expect(assign(assign(day, '9548', '08:11'), '9547', '08:11').conflicts()).toEqual(before);
  });

  test('a decision on a duty that has changed since its author looked is rejected', () => {
    const day = failed().duty('spare', [], { unit: '9548' });
    const swap = () =>
      day.send('duties.swapped', {
        duties: ['A1', 'spare'],
        after: time('08:00'),
        versions: { A1: 1, spare: 1 },
      });

    expect(swap().lines()).toEqual([]);
    expect(swap().outcomes()).toEqual([
      'rejected: duties.swapped: versions: duty A1 has changed since version 1, and is now at 2',
    ]);
    expect(day.lines()).toEqual([]);
  });
});
