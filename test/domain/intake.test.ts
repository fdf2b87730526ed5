import { describe, expect, test } from 'vitest';
import { outAndBack, railway, time } from './railway.ts';

describe('waiting', () => {
  test('events wait for their trip or duty, in any order', () => {
    const day = railway({ minTurnaround: '6 min' })
      .send('duty.assigned', { duty: 'A1', unit: '9548' })
      .duty('A1', ['3020', '3023'])
      .delay('3020', '10 min');
    expect(day.outcomes()).toEqual(['waiting: trip 3020 of 2027-01-04 is not known']);
    expect(day.engine.report().input.waiting).toBe(3);

    day.trip('3020', 'UT 08:00, ASD 08:27').trip('3023', 'ASD 08:37, UT 09:04');

    expect(day.conflicts()).toMatchObject([{ kind: 'late-turnaround', units: ['9548'], shortfall: 360 }]);
    expect(day.engine.report().input).toMatchObject({ rejected: 0, waiting: 0 });
  });

  test('for at most waitSeconds', () => {
    const day = railway({ waitSeconds: 600 }).delay('3020', '10 min');

    expect(day.sweep('05:09:59').outcomes()).toEqual([]);
    expect(day.sweep('05:10').outcomes()).toEqual([
      'rejected: trip 3020 of 2027-01-04 is not known, and the time to wait for it is over',
    ]);
    expect(day.engine.report().input).toEqual({ applied: 0, rejected: 1, waiting: 0 });
  });

  test('and at most maxWaiting at once', () => {
    const day = railway({ maxWaiting: 2 }).delay('1', '1 min').delay('2', '1 min').delay('3', '1 min');

    expect(day.outcomes()).toEqual([
      'rejected: trip 3 of 2027-01-04 is not known, and 2 events are waiting already',
    ]);
  });

  test('an event that proves wrong is rejected, and its trip is not', () => {
    const day = railway().delay('3020', '10 min', { call: 'GVC' }).trip('3020', 'UT 08:00, ASD 08:27');

    expect(day.outcomes()).toEqual([
      'applied',
      expect.stringMatching(/^rejected: trip.delayed: call: .*GVC/),
    ]);
  });
});

describe('ids', () => {
  test('a repeat is dropped, so a retry does not swap twice', () => {
    const day = outAndBack().defect('9547', 'immobile').duty('spare', [], { unit: '9548' });
    const swap = () =>
      day.send('duties.swapped', { id: 's1', duties: ['A1', 'spare'], after: time('08:00') });

    expect(swap().outcomes()).toEqual(['applied']);
    expect(swap().outcomes()).toEqual(['superseded: id s1 was seen before']);
    expect(day.lines()).toEqual([]);
  });

  test('a rejected event does not use up its id', () => {
    const day = outAndBack().delay('3020', '10 min', { id: 'r1', call: 'GVC' });

    expect(day.delay('3020', '10 min', { id: 'r1' }).shortfalls()).toEqual({ '3023': '6 min' });
  });
});

describe('retraction', () => {
  const retract = (day, event) => day.send('event.retracted', { event });

  test.each([
    ['a report', (day) => day.at('07:00').delay('3020', '30 min', { id: 'wrong' })],
    ['an actual', (day) => day.depart('3020', 'UT', '08:00', { id: 'wrong' })],
    ['a cancellation', (day) => day.cancel('3020', { from: 'BKL', id: 'wrong' })],
  ])('of %s brings back what held before', (_, mistake) => {
    const day = outAndBack().delay('3020', '10 min');
    const before = day.conflicts();

    expect(mistake(day).conflicts()).not.toEqual(before);
    expect(retract(day, 'wrong').conflicts()).toEqual(before);
  });

  test('may arrive before its event', () => {
    expect(retract(outAndBack(), 'wrong').delay('3020', '10 min', { id: 'wrong' }).lines()).toEqual([]);
  });

  test('cannot take back a decision', () => {
    expect(retract(outAndBack().retime('3020', 'UT', '08:02', { id: 'd1' }), 'd1').outcomes()).toEqual([
      'rejected: event.retracted: event d1 is not a report, an actual or a cancellation',
    ]);
  });
});

describe('a plan', () => {
  const plan = { plan: 'monday' };

  test('is held back, then takes effect with no conflict in between', () => {
    const day = outAndBack()
      .trip('3024', 'UT 09:13, ASD 09:40', plan)
      .duty('A1', ['3020', '3023', '3024'], plan);
    expect(day.outcomes()).toEqual(['waiting: plan monday has not been activated']);
    expect(day.engine.timetable.instances('3024')).toEqual([]);

    day.sweep('07:00').send('plan.activated', plan);

    expect(day.outcomes()).toEqual(['applied', 'applied', 'applied']);
    expect(day.changes()).toEqual([]);
    expect(day.delay('3023', '5 min').shortfalls()).toEqual({ '3024': '2 min' });
  });

  test('lets in at once what arrives after its activation', () => {
    const day = outAndBack().send('plan.activated', plan).trip('3024', 'UT 09:13, ASD 09:40', plan);

    expect(day.changes()).toEqual(['opened uncovered-leg']);
  });
});

test('an activation that counts its events waits for those that it has overtaken', () => {
  const day = railway().send('plan.activated', { plan: 'winter', events: 2 });

  day.trip('1', 'UT 08:00, ASD 08:27', { plan: 'winter' });
  expect(day.engine.report()).toMatchObject({ conflicts: [], input: { waiting: 2 } });
  day.duty('A1', ['1'], { plan: 'winter' });

  expect(day.engine.report()).toMatchObject({ conflicts: [], input: { applied: 3, waiting: 0 } });
});

test('a plan with a faulty event changes nothing, until that is mended', () => {
  const plan = 'winter';
  const day = outAndBack().send('duty.removed', { duty: 'A1', plan });
  day.duty('B1', [{ trip: '3020', from: 'ZZ' }, '3023'], { plan }).send('plan.activated', { plan });
  expect(day.engine.report()).toMatchObject({ conflicts: [], input: { rejected: 2, waiting: 1 } });

  day.duty('B1', ['3020', '3023'], { plan }).send('plan.activated', { plan });

  expect([...day.engine.railway.facts.duties.keys()]).toEqual(['2027-01-04/B1']);
});

test('an event of a plan counts once when repeated, and no retraction takes it away', () => {
  const [trip, duty] = ['trip', 'duty'].map((id) => ({ plan: 'winter', id }));
  const day = railway().trip('1', 'UT 08:00, ASD 08:27', trip).trip('1', 'UT 08:00, ASD 08:27', trip);
  day.send('event.retracted', { event: 'trip' }).send('event.retracted', { event: 'duty' });
  day.send('plan.activated', { plan: 'winter', events: 2 });
  expect(day.engine.railway.facts.trips.size).toBe(0);

  day.duty('A1', ['1'], duty);

  expect(day.engine.railway.facts.duties.size).toBe(1);
  expect(day.engine.report()).toMatchObject({ conflicts: [], input: { rejected: 1, waiting: 0 } });
});
