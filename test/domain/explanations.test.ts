import { describe, expect, test } from 'vitest';
import { outAndBack, railway, time } from './railway.ts';

const only = (day, kind) => {
  const found = day.conflicts().filter((conflict) => conflict.kind === kind);
  expect(found).toHaveLength(1);
  return found[0];
};

/** Two units of one type make a train that just fits its platform and its passengers. */
const coupled = () =>
  railway()
    .send('unit-type.set', { unitType: 'ICM3', family: 'ICM', length: 80.6, seats: 228 })
    .send('unit-type.set', { unitType: 'SLT6', family: 'SLT', length: 100.5, seats: 200 })
    .send('unit.set', { unit: '2601', unitType: 'SLT6' })
    .station('ASD', {
      platforms: [
        { platform: '1', length: 161.2 },
        { platform: '2', length: 150 },
      ],
    })
    .trip('3020', 'UT 08:00, ASD 08:27 p1', { seatsNeeded: 450 })
    .duty('A1', ['3020'], { unit: '4011', unitType: 'ICM3' })
    .duty('A2', ['3020'], { unit: '4012', unitType: 'ICM3' });

const wrongUnit = () => coupled().send('duty.assigned', { duty: 'A2', unit: '2601', id: 'fix-1' });
const FIX = { kind: 'decision', id: 'fix-1' };

test('a train that just fits raises nothing', () => {
  expect(coupled().lines()).toEqual([]);
});

test.each([
  {
    kind: 'late-turnaround',
    day: () => outAndBack().station('ASD', { name: 'Amsterdam Centraal' }).delay('3020', '450 s'),
    cause: { kind: 'delay', id: '3020' },
    message:
      'Unit 9547 reaches Amsterdam Centraal on 3020 at 08:34:30 (+7 min 30 s), needs 6 min to turn, ' +
      'and 3023 leaves at 08:37: 3 min 30 s short.',
  },
  {
    kind: 'double-booking',
    day: () => outAndBack().retime('3020', 'UT', '08:15', { id: 'fix-1' }),
    cause: FIX,
    message:
      'Unit 9547 is planned on 3020 until 08:42 at ASD, but also on 3023 from 08:37 at ASD: 5 min too early.',
  },
  {
    kind: 'location-break',
    day: () => outAndBack().cancel('3020', { from: 'BKL' }),
    cause: { kind: 'cancellation', id: '3020' },
    message: 'Unit 9547 gets no further than BKL on 3020, at 08:11, but must leave ASD on 3023 at 08:37.',
  },
  {
    kind: 'uncovered-leg',
    day: () => outAndBack().duty('A1', ['3020', { trip: '3023', to: 'BKL' }]),
    cause: { kind: 'plan' },
    message: 'No duty runs 3023 from BKL at 08:53 to UT at 09:04.',
  },
  {
    kind: 'unfit-unit',
    day: () => outAndBack().at('08:30').defect('9547', 'out-of-service', { text: 'doors' }),
    cause: { kind: 'defect', id: 'brakes' },
    message: 'Unit 9547 is out of service (doors), but is to run 3023 from ASD at 08:37 to UT.',
  },
  {
    kind: 'blocked-route',
    day: () => outAndBack().block('UT-BKL', { start: '08:30', end: '10:00', text: 'fallen tree' }),
    cause: { kind: 'blockage', id: 'tree' },
    message:
      '3023 runs from BKL at 08:53 to UT at 09:04, but the line from UT to BKL is closed ' +
      'from 08:30 until 10:00 (fallen tree).',
  },
  {
    kind: 'cannot-couple',
    day: wrongUnit,
    cause: FIX,
    message: '3020 leaves UT with ICM3 (family ICM) and SLT6 (family SLT), which cannot be coupled.',
  },
  {
    kind: 'too-few-seats',
    day: wrongUnit,
    cause: FIX,
    message: '3020 leaves UT with 228 + 200 = 428 seats, and needs 450: 22 short.',
  },
  {
    kind: 'too-long',
    day: () => coupled().send('trip.replatformed', { trip: '3020', call: 'ASD', platform: '2', id: 'fix-1' }),
    cause: FIX,
    message: '3020 is 80.6 + 80.6 = 161.2 m long at ASD, and platform 2 is 150 m: 11.2 m too long.',
  },
  {
    kind: 'maintenance-missed',
    day: () => outAndBack().appointment('9547', 'UT', '09:05', '12:00').delay('3020', '10 min'),
    cause: { kind: 'delay', id: '3020' },
    message:
      'Unit 9547 is due at the workshop in UT at 09:05, but arrives on 3023 at 09:10 (+6 min): 5 min late.',
  },
])('$kind names its cause, and shows its arithmetic', ({ kind, day, cause, message }) => {
  const conflict = only(day(), kind);

  expect(conflict.message).toBe(message);
  expect(conflict.cause).toEqual(cause);
});

describe('causes', () => {
  const threeTrips = () =>
    outAndBack().trip('3024', 'UT 09:13, ASD 09:40').duty('A1', ['3020', '3023', '3024'], { unit: '9547' });
  const causes = (day) => day.conflicts().map(({ cause }) => cause);

  test('knock-on keeps its first late trip, even once the next has left', () => {
    const day = threeTrips().delay('3020', '10 min');
    const first = { kind: 'delay', id: '3020' };

    expect(causes(day)).toEqual([first, first]);
    expect(causes(day.depart('3023', 'ASD', '08:44'))).toEqual([first]);
  });

  test('an event may name its own', () => {
    const storm = { kind: 'weather', id: 'storm' };

    expect(causes(threeTrips().delay('3020', '10 min', { cause: storm }))).toEqual([storm, storm]);
  });

  test('cancelling a blocked hop inherits the blockage, even after it is lifted', () => {
    const day = outAndBack().block('BKL-ASD', { end: '08:30' }).at('07:00').cancel('3020', { from: 'BKL' });
    const tree = { kind: 'blockage', id: 'tree' };

    expect(causes(day)).toEqual([tree]);
    expect(causes(day.at('08:00').send('blockage.lifted', { blockage: 'tree' }))).toEqual([tree]);
  });

  test('a turn that was planned too tight follows from the plan', () => {
    expect(causes(outAndBack({ minTurnaround: '12 min' }))).toEqual([{ kind: 'plan' }]);
  });

  test('a spare at the wrong station follows from the decision to use it', () => {
    const day = outAndBack()
      .send('unit.set', { unit: '9548', station: 'UT' })
      .send('duty.assigned', { duty: 'A1', unit: '9548', after: time('08:30'), id: 'fix-1' });

    expect(day.conflicts()).toMatchObject([
      { cause: FIX, message: 'Unit 9548 stands at UT, but must leave ASD on 3023 at 08:37.' },
    ]);
  });
});

describe('an id', () => {
  test('stays while the figures change, and when the conflict opens again', () => {
    const day = outAndBack();
    const changes = ['10 min', '30 min', '0 min', '5 min'].flatMap(
      (delay) => day.delay('3020', delay).last.changes,
    );

    expect(changes.map(({ change }) => change)).toEqual(['opened', 'updated', 'closed', 'opened']);
    expect(changes.map(({ conflict }) => conflict.severity)).toEqual([
      'major',
      'critical',
      'critical',
      'minor',
    ]);
    expect(new Set(changes.map(({ conflict }) => conflict.id)).size).toBe(1);
  });

  test('is the same in another engine, with another history', () => {
    const [one] = outAndBack().delay('3020', '10 min').conflicts();
    const [other] = outAndBack()
      .train('1', 'GVC 07:00, RTD 07:20')
      .depart('3020', 'BKL', '08:30')
      .conflicts();

    expect(other.id).toBe(one.id);
  });

  test('differs for each blockage that a trip meets', () => {
    const day = outAndBack().block('UT', { end: '08:30' }).block('UT', { end: '08:30', blockage: 'fire' });

    expect(new Set(day.conflicts().map(({ id }) => id)).size).toBe(2);
  });
});
