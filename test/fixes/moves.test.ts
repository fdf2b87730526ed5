import { describe, expect, test } from 'vitest';
import { outAndBack, railway } from '../domain/railway.ts';
import { fixesFor } from './fixes.ts';

const fixesOf = (day, options?) => fixesFor(day.engine, day.conflicts(), options);
const stepsOf = (day, options?) => fixesOf(day, options).map(({ steps }) => steps.join(' '));
const summariesOf = (day) => fixesOf(day).map(({ summary }) => summary);

/** The conflicts that are left after the best fix. */
function afterBest(day) {
  day.engine.apply(fixesOf(day)[0].events);
  return day.lines();
}

const stable = (day, unit, station, unitType?) => day.send('unit.set', { unit, station, unitType });

/** A second unit stands at ASD from 08:20 to 09:07. */
const twoAtAsd = (day = outAndBack(), fields: object = { unit: '9548' }) =>
  day
    .trip('3018', 'UT 07:53, BKL 08:04, ASD 08:20')
    .trip('3025', 'ASD 09:07, BKL 09:23, UT 09:34')
    .duty('A2', ['3018', '3025'], fields);

const late = (day, delay = '20 min') => day.at('08:05').delay('3020', delay);

/** Two trains pass each other between BKL and AC. */
const opposing = (units = [{ unit: '2401' }, { unit: '2402' }] as object[]) =>
  railway({ minTurnaround: '4 min' })
    .trip('7310', 'UT 09:00, BKL 09:11, AC 09:19, ASD 09:33')
    .trip('7311', 'ASD 08:56, AC 09:10, BKL 09:18, UT 09:29')
    .trip('7313', 'ASD 11:45, AC 11:59, BKL 12:07, UT 12:18')
    .trip('7312', 'UT 11:45, BKL 11:56, AC 12:04, ASD 12:18')
    .duty('S1', ['7310', '7313'], units[0])
    .duty('S2', ['7311', '7312'], units[1]);

describe('swapping', () => {
  test('a clean swap comes before accepting the delay, and cancelling comes last', () => {
    const day = late(twoAtAsd());
    expect(stepsOf(day)[0]).toBe('At ASD, put unit 9548 on 3023, and unit 9547 on 3025.');
    expect(summariesOf(day)).toEqual([
      'Swap duties at ASD (3023, 3025).',
      'Accept the delay at ASD (3023).',
      'Turn short to make up time at BKL (3020, 3023).',
      'Cancel at ASD (3023).',
    ]);
    expect(fixesOf(day)[0]).toMatchObject({ delayMinutes: -16, cancelledKm: 0, remaining: 0 });
    expect(afterBest(day)).toEqual([]);
  });

  test('it is said in Dutch, with the names of stations', () => {
    const day = late(twoAtAsd().station('ASD', { name: 'Amsterdam Centraal' }));
    expect(fixesOf(day, { language: 'nl' })[0]).toMatchObject({
      summary: 'Diensten ruilen in Amsterdam Centraal (3023, 3025).',
      steps: ['Zet in Amsterdam Centraal treinstel 9548 op 3023, en treinstel 9547 op 3025.'],
    });
  });

  test('duties without units are swapped too', () => {
    const day = late(twoAtAsd(outAndBack().duty('A1', ['3020', '3023']), {}));
    expect(stepsOf(day)[0]).toBe('At ASD, put duty A2 on 3023, and duty A1 on 3025.');
    expect(afterBest(day)).toEqual([]);
  });

  test('they swap back where a unit must still reach its workshop', () => {
    const day = twoAtAsd()
      .trip('5501', 'UT 10:00, AMF 10:15')
      .trip('6001', 'UT 10:05, GDM 10:25')
      .duty('A1', ['3020', '3023', '5501'], { unit: '9547' })
      .duty('A2', ['3018', '3025', '6001'], { unit: '9548' })
      .appointment('9547', 'AMF', '10:20', '14:00');
    expect(stepsOf(late(day))[0]).toContain('swap back at UT before 5501 and 6001');
    expect(afterBest(day)).toEqual([]);
  });

  test.each([
    ['is unfit', (day) => day.defect('9548', 'out-of-service')],
    ['is in the workshop', (day) => day.appointment('9548', 'ASD', '08:25', '09:00')],
    ['comes in later still', (day) => day.delay('3018', '35 min')],
    ['cannot get past a blockage', (day) => day.block('UT-BKL', { start: '07:50', end: '07:59' })],
  ])('a unit that %s is not used', (_, befall) => {
    const day = befall(twoAtAsd().at('07:45')).delay('3020', '20 min');
    const asked = day.conflicts().filter(({ kind }) => kind === 'late-turnaround');
    const steps = fixesFor(day.engine, asked).flatMap((fix) => fix.steps);
    expect(steps.length).toBeGreaterThan(0);
    expect(steps.join()).not.toContain('9548 on 3023');
  });
});

describe('spares', () => {
  const failed = (day) => day.at('07:00').defect('9547', 'immobile');

  test('a spare takes over from a failed unit, and its events stay in the incident', () => {
    const day = failed(stable(outAndBack(), '9550', 'UT'));
    const [fix] = fixesOf(day);
    expect(fix.steps).toEqual(['At UT, give 3020 and the rest of duty A1 to spare unit 9550.']);
    expect(fix.events).toMatchObject([{ type: 'duty.assigned', cause: { kind: 'defect', id: 'brakes' } }]);
    expect(afterBest(day)).toEqual([]);
  });

  test('one from elsewhere runs empty, at the running times of the plan', () => {
    const day = failed(stable(outAndBack(), '9550', 'ASD'));
    expect(stepsOf(day)[0]).toContain('brought empty from ASD at 07:17 to UT at 07:44');
    expect(afterBest(day)).toEqual([]);
  });

  test('it does not run through a blockage', () => {
    const day = failed(stable(outAndBack(), '9550', 'ASD').block('BKL-ASD', { end: '08:05' }));
    expect(stepsOf(day)[0]).toBe(
      'Cancel 3020 from UT to ASD; at ASD, give 3023 and the rest of duty A1 to spare unit 9550.',
    );
  });

  test('a unit of unknown type or place is no spare', () => {
    const day = outAndBack()
      .send('unit-type.set', { unitType: 'VIRM', seats: 400 })
      .duty('A1', ['3020', '3023'], { unit: '9547', unitType: 'VIRM' })
      .send('unit.set', { unit: '9551', unitType: 'VIRM' });
    expect(summariesOf(failed(stable(day, '9550', 'UT')))).toEqual(['Cancel at UT (3020, 3023).']);
  });

  test('a unit that fails on its way is relieved at the next stop', () => {
    const day = stable(outAndBack(), '9550', 'BKL').depart('3020', 'UT', '08:00');
    const [fix] = fixesOf(day.at('08:04').defect('9547', 'out-of-service'));
    expect(fix.summary).toBe('Bring in a spare at BKL (3020). 1 of 2 conflicts remains.');
    day.engine.apply(fix.events);
    expect(day.arrive('3020', 'BKL', '08:11').lines()).toEqual([]);
  });

  test('that is offered on its last trip too, though the conflict lasts until that stop', () => {
    const day = stable(outAndBack(), '9550', 'BKL').depart('3023', 'ASD', '08:37');
    expect(summariesOf(day.at('08:40').defect('9547', 'out-of-service'))[0]).toBe(
      'Bring in a spare at BKL (3023). The conflict stays until the train is in.',
    );
  });

  test('an uncovered trip gets a new duty, or is cancelled', () => {
    const day = stable(outAndBack(), '9550', 'UT').trip('5501', 'UT 08:30, AMF 08:45');
    expect(stepsOf(day)).toEqual(['Put unit 9550 on 5501 from UT to AMF.', 'Cancel 5501 from UT to AMF.']);
    expect(afterBest(day)).toEqual([]);
  });
});

describe('double sets', () => {
  const double = () => outAndBack().duty('A2', ['3020', '3023'], { unit: '9548' });

  test('a failed half is left behind', () => {
    const day = double().at('07:00').defect('9548', 'out-of-service');
    expect(stepsOf(day)[0]).toBe(
      'Leave unit 9548 at UT, and run 3020 from UT and 3023 as far as UT without it.',
    );
    expect(afterBest(day)).toEqual([]);
  });

  test('a half is freed for another train', () => {
    const day = double().train('5501', 'ASD 08:40, HLM 08:55', { unit: '2401' }).at('08:10');
    const [fix] = fixesOf(day.defect('2401', 'immobile'));
    expect(fix.summary).toBe('Split a double set at ASD (5501, 3023).');
    expect(afterBest(day)).toEqual([]);
  });

  test('a train that is too long gets a longer platform that is free', () => {
    const platforms = [100, 200, 300].map((length, index) => ({ platform: String(index + 1), length }));
    const day = railway()
      .station('BKL', { platforms })
      .send('unit-type.set', { unitType: 'VIRM', length: 162 })
      .train('7310', 'UT 07:58, BKL 08:10-08:14 p2')
      .train('3020', 'UT 08:00, BKL 08:11 p1, ASD 08:27', { unitType: 'VIRM' });
    expect(stepsOf(day)[0]).toBe('Move 3020 to platform 3 at BKL.');
    expect(afterBest(day)).toEqual([]);
  });
});

describe('empty runs', () => {
  test.each([
    ['unit 9547', { unit: '9547' }],
    ['duty A1', {}],
  ])('%s runs empty to its next train', (who, fields) => {
    const day = outAndBack().trip('3024', 'UT 09:30, ASD 09:57').duty('A1', ['3020', '3023', '3024'], fields);
    expect(stepsOf(day.at('08:00').cancel('3023'))[0]).toBe(
      `Run ${who} empty from ASD at 08:47 to UT at 09:14.`,
    );
    expect(afterBest(day)).toEqual([]);
  });

  test('a unit runs empty to its workshop', () => {
    const day = outAndBack().appointment('9547', 'BKL', '11:00', '15:00');
    expect(summariesOf(day)[0]).toBe('Run empty at UT.');
    expect(afterBest(day)).toEqual([]);
  });
});

describe('blockages', () => {
  test.each([
    ['units', undefined],
    ['duties without units', [{}, {}]],
    ['duties that stand in for unknown ones', [{ standIn: true }, { standIn: true }]],
  ])('%s turn short on both sides', (_, units) => {
    const day = opposing(units).at('08:40').block('BKL-AC', { end: '11:00' });
    expect(summariesOf(day).slice(0, 2)).toEqual([
      'Turn short at AC (7311, 7310).',
      'Accept the delay (7311, 7310).',
    ]);
    expect(afterBest(day)).toEqual([]);
  });

  test('trains are held for a blockage that is nearly over', () => {
    const day = opposing().at('08:40').block('BKL-AC', { end: '09:14' });
    expect(fixesOf(day)[0].steps).toEqual([
      'Hold 7311 at AC until 09:14 (+4 min), when the line is clear.',
      'Hold 7310 at BKL until 09:14 (+3 min), when the line is clear.',
    ]);
  });

  test('trains that stand overdue at a blockage turn from now on', () => {
    const day = opposing().arrive('7311', 'AC', '09:10').arrive('7310', 'BKL', '09:11');
    day.block('BKL-AC', { end: '11:00' }).tick('09:30');
    expect(day.lines()).toEqual(['blocked-route 7311 at AC overdue', 'blocked-route 7310 at BKL overdue']);
    expect(stepsOf(day)[0]).toContain(
      '7311 leaves BKL at 09:30 (+12 min); 7310 leaves AC at 09:30 (+11 min)',
    );
    expect(afterBest(day)).toEqual([]);
  });

  test('no train is turned on to a unit that is stuck further back', () => {
    const day = opposing().depart('7311', 'ASD', '08:56');
    day.block('ASD-AC', { blockage: 'wires' }).block('BKL-AC', { end: '11:00' });
    const asked = day.conflicts().filter(({ trips }) => trips[0] === '7310');
    const steps = fixesFor(day.engine, asked).flatMap((fix) => fix.steps);
    expect(steps.length).toBeGreaterThan(0);
    expect(steps.join()).not.toContain('7311');
  });

  test('a hop that has left is not altered', () => {
    const day = opposing().depart('7311', 'AC', '09:10').block('BKL-AC', { end: '11:00' });
    const [fix] = fixesOf(day);
    expect(fix.remaining).toBe(1);
    expect(JSON.stringify(fix.events)).not.toContain('"7311"');
  });
});

describe('chains and last resorts', () => {
  test('a very late train turns before its terminus', () => {
    const day = railway({ minTurnaround: '4 min' })
      .trip('1', 'UT 08:00, BKL 08:20, AC 08:25')
      .trip('2', 'AC 08:30, BKL 08:35, UT 08:55')
      .trip('3', 'UT 09:00, BKL 09:20')
      .duty('A', ['1', '2', '3'], { unit: '9547' });
    expect(stepsOf(day.depart('1', 'UT', '08:11'))).toContain(
      'Turn 1 at BKL: cancel 1 from BKL and 2 as far as BKL.',
    );
  });

  test('a trip with no driver is cancelled, and its unit follows empty', () => {
    const day = outAndBack()
      .trip('3024', 'UT 09:30, ASD 09:57')
      .duty('A1', ['3020', '3023', '3024'], { unit: '9547' });
    day.at('08:05').send('crew.unavailable', { crewDuty: 'D1', legs: [{ trip: '3023' }] });
    expect(summariesOf(day)).toEqual(['Cancel at ASD (3023); run empty at ASD (3024).']);
    expect(afterBest(day)).toEqual([]);
  });

  test('cancelling a first trip does not spirit its unit to the next', () => {
    const day = outAndBack().send('crew.unavailable', { crewDuty: 'D1', legs: [{ trip: '3020' }] });
    expect(stepsOf(day)).toEqual(['Cancel 3020 from UT and 3023 as far as UT.']);
  });
});
