import { describe, expect, test } from 'vitest';
import { decide } from '../../domain/desk/basis.ts';
import { Search } from '../../domain/fixes/search.ts';
import { roleToPost } from '../../src/access/roles.ts';
import { outAndBack, railway, time } from '../domain/railway.ts';
import { fixesFor } from './fixes.ts';

const TOMORROW = '2027-01-05';

const fixesOf = (day) => fixesFor(day.engine, day.conflicts());
const outcomeOf = ({ engine }, { events }) =>
  decide(
    engine,
    events.map((event) => ({ event })),
    engine.now,
  ).outcomes[0];

/** Applies the first fix with such steps, as a controller. It must leave no conflict. */
function solve(day, kind, steps) {
  expect(day.conflicts().map((conflict) => conflict.kind)).toContain(kind);
  const fixes = fixesOf(day);
  const said = fixes.map((fix) => fix.steps.join(' '));
  expect(said).toContainEqual(expect.stringMatching(steps));
  const fix = fixes[said.findIndex((each) => steps.test(each))];
  for (const event of fix.events) expect(roleToPost(event, day.engine.railway)).toBe('controller');
  expect(outcomeOf(day, fix).status).toBe('applied');
  expect(day.lines()).toEqual([]);
}

const unit = (day, id, station, fields?) => day.send('unit.set', { unit: id, station, ...fields });
const crew = (day, crewDuty, ...trips) =>
  day.send('crew-duty.set', { crewDuty, legs: trips.map((trip) => ({ trip })) });

describe('track', () => {
  const platforms = () =>
    railway()
      .station('BKL', { platforms: [{ platform: '1' }, { platform: '2' }] })
      .train('1', 'UT 08:00, BKL 08:10-08:14 p1, ASD 08:30')
      .train('2', 'UT 08:08, BKL 08:18-08:22 p1, ASD 08:38');

  test('a platform clash gets another platform, or a train is held', () => {
    solve(platforms().delay('1', '7 min'), 'platform-clash', /^Move \d to platform 2 at BKL/);
    solve(platforms().delay('1', '7 min'), 'platform-clash', /^Hold 2 at UT until 08:12/);
  });

  test('a unit that turns at a closed platform takes both its trains to another', () => {
    const day = railway()
      .station('ASD', { platforms: [{ platform: '1' }, { platform: '2' }] })
      .trip('1', 'UT 08:00, ASD 08:30 p1')
      .trip('2', 'ASD 08:40 p1, UT 09:10')
      .duty('A', ['1', '2']);
    solve(day.block('ASD', { platform: '1' }), 'platform-clash', /^Move 1 and 2 to platform 2 at ASD\.$/);
  });

  test('a train waits for its crossing on a single track', () => {
    const day = railway()
      .send('section.set', { from: 'ZL', to: 'DL', singleTrack: true })
      .train('1', 'ZL 08:00, DL 08:10')
      .train('2', 'DL 08:12, ZL 08:22');
    solve(day.delay('1', '6 min'), 'single-track-clash', /^Hold 2 at DL until 08:17/);
  });
});

describe('units', () => {
  test('a unit that may not lead is replaced, or gets another in front', () => {
    const day = () =>
      unit(railway(), '2', 'UT')
        .trip('10', 'UT 08:00, ASD 08:30')
        .duty('A', [{ trip: '10', position: 1 }], { unit: '1' })
        .defect('1', 'not-leading');
    solve(day(), 'restricted-unit', /to spare unit 2/);
    solve(day(), 'restricted-unit', /^Put unit 2 at the front of 10/);
  });

  test('a unit that is not cleared gives way to one that is', () => {
    const day = outAndBack()
      .send('section.set', { from: 'UT', to: 'BKL', requires: ['ETCS'] })
      .send('unit-type.set', { unitType: 'old', equipment: [] })
      .send('unit-type.set', { unitType: 'new', equipment: ['ETCS'] });
    unit(unit(day, '9547', 'UT', { unitType: 'old' }), '2', 'UT', { unitType: 'new' });
    solve(day, 'not-cleared', /to spare unit 2/);
  });

  test('a unit that would pass its service limit hands its duty over', () => {
    const day = outAndBack()
      .send('section.set', { from: 'UT', to: 'BKL', km: 12 })
      .send('section.set', { from: 'BKL', to: 'ASD', km: 27 });
    unit(unit(day, '9547', 'UT', { kmToService: 50 }), '2', 'ASD', { kmToService: 900 });
    solve(day, 'service-overdue', /^At ASD, give 3023 .* to spare unit 2/);
  });

  const parting = (front, rear, dwell = '08:35') =>
    railway()
      .trip('10', `UT 08:00, ZL 08:30-${dwell}, GN 09:30`)
      .duty('A', [{ trip: '10', to: 'ZL', position: front }], { unit: '1' })
      .duty('B', [{ trip: '10', position: rear }], { unit: '2' });

  test('units at the wrong ends exchange duties', () => {
    solve(parting(1, 2), 'wrong-end', /exchange duties|unit 1 on 10/);
  });

  test('a stop that is too short for uncoupling is made longer', () => {
    const day = parting(2, 1, '08:31').station('ZL', { coupling: true, couplingTime: 240 });
    solve(day, 'coupling-not-possible', /^Let 10 leave ZL at 08:34/);
  });

  test('where units cannot be parted, the train runs with one', () => {
    solve(parting(2, 1).station('ZL', { coupling: false }), 'coupling-not-possible', /^Leave unit 1 at UT/);
  });

  test('a unit that is seen elsewhere is recorded there, and brought to its train', () => {
    const day = outAndBack()
      .station('UT', { lat: 52.089, lon: 5.11 })
      .station('BKL', { lat: 52.171, lon: 4.991 })
      .station('ASD', { lat: 52.379, lon: 4.9 });
    unit(day, '9547', 'UT', { kmToService: 900 })
      .at('06:00')
      .send('unit.located', { unit: '9547', lat: 52.379, lon: 4.901 });
    solve(
      day.tick('06:02'),
      'position-mismatch',
      /^Record that unit 9547 stands at ASD\. Run unit 9547 empty/,
    );
    expect(day.engine.railway.facts.units.get('9547').service.km).toBe(900);
  });
});

describe('stock', () => {
  const typed = () => railway().send('unit-type.set', { unitType: 'SLT', length: 70 });

  test('a unit runs empty to where tomorrow is short', () => {
    const day = unit(typed(), '1', 'UT', { unitType: 'SLT' })
      .train('10', 'UT 20:00, ASD 20:30', { unit: '1' })
      .trip('11', 'ASD 21:00, UT 21:30')
      .cancel('11')
      .trip('12', 'UT 06:00+1, ASD 06:30+1', { date: TOMORROW })
      .duty('B', ['12'], { date: TOMORROW, unitType: 'SLT' });
    solve(day, 'off-balance', /^Run unit 1 empty from ASD .* to UT/);
  });

  test('a unit runs empty from a full station to one with room', () => {
    const day = typed().station('ASD', { stablingLength: 100 }).station('UT', { stablingLength: 100 });
    unit(unit(day, '1', 'UT', { unitType: 'SLT' }), '2', 'ASD', { unitType: 'SLT' });
    day.train('10', 'UT 20:00, ASD 20:30', { unit: '1' });
    solve(day, 'stabling-full', /^Run unit \d empty from ASD .* to UT/);
  });
});

describe('drivers', () => {
  const ill = (fields?) =>
    crew(crew(outAndBack(), 'M1', '3020', '3023'), 'R1').send('crew.unavailable', {
      crewDuty: 'M1',
      ...fields,
    });

  const changing = () => {
    const day = railway()
      .train('1', 'UT 08:00, ASD 08:30')
      .train('2', 'ASD 08:40, HLM 09:00')
      .train('3', 'UT 07:50, ASD 08:20')
      .train('4', 'ASD 09:10, HLM 09:30');
    return crew(crew(day, 'M1', '1', '2'), 'M2', '3', '4').delay('1', '15 min');
  };

  test('a driver who is away is relieved, or waited for', () => {
    solve(ill(), 'crew-missing', /^Let driver R1 take 3020 and 3023 from UT to UT/);
    solve(ill({ end: time('08:03') }), 'crew-missing', /^Let 3020 leave UT at 08:03/);
  });

  test('a late driver swaps with another, or is waited for', () => {
    solve(changing(), 'crew-connection', /^Let driver M2 take 2 from ASD, and driver M1 take 4/);
    solve(changing(), 'crew-connection', /^Let 2 leave ASD at 08:50/);
  });

  test('a stranded driver goes by taxi, if there is time', () => {
    const day = (departure) => {
      const plan = railway()
        .station('BKL', { lat: 52.171, lon: 4.991 })
        .station('ASD', { lat: 52.379, lon: 4.9 })
        .train('1', 'UT 08:00, BKL 08:10, ASD 08:30')
        .train('2', `ASD ${departure}, HLM 09:30`);
      return crew(plan, 'M1', '1', '2').cancel('1', { from: 'BKL' });
    };
    solve(day('09:00'), 'crew-connection', /^Send driver M1 by taxi from BKL at 08:20 to ASD/);
    expect(
      fixesOf(day('08:40'))
        .flatMap(({ steps }) => steps)
        .join(),
    ).not.toMatch(/taxi/);
  });

  test('drivers turn short with their trains', () => {
    const day = railway({ minTurnaround: '4 min' })
      .trip('7310', 'UT 09:00, BKL 09:11, AC 09:19, ASD 09:33')
      .trip('7311', 'ASD 08:56, AC 09:10, BKL 09:18, UT 09:29')
      .duty('S1', ['7310'], { unit: '1' })
      .duty('S2', ['7311'], { unit: '2' });
    crew(crew(day, 'M1', '7310'), 'M2', '7311').block('BKL-AC');
    expect(fixesOf(day)[0].summary).toMatch(/^Turn short.*swap drivers/);
    solve(day, 'blocked-route', /Let driver/);
  });

  test.each([
    ['has other work', (day) => crew(day, 'R1', '3023'), /^stale: /],
    ['is away', (day) => day.send('crew.unavailable', { crewDuty: 'R1' }), /^stale: .* driver R1/],
    ['is too late', (day) => day.depart('3020', 'UT', '08:00'), /^stale: 3020 has left UT/],
  ])('a relief is stale once the driver %s', (_, change, reason) => {
    const day = ill();
    const [fix] = fixesOf(day);
    change(day);
    expect(outcomeOf(day, fix).reason).toMatch(reason);
  });
});

test('a fix is stale once its delay has recovered', () => {
  const day = outAndBack().at('08:05').delay('3020', '20 min');
  const [fix] = fixesOf(day);
  day.at('08:06').delay('3020', '0 min');
  expect(outcomeOf(day, fix).reason).toMatch(/^stale: the conflicts that it would close have gone/);
});

test('a silent source has no move, and the answer says so', () => {
  const day = railway().train('1', 'UT 08:00, ASD 10:00');
  for (let minute = 10; minute < 25; minute++)
    day.at(`08:${minute}`).send('unit.located', { unit: 'X', station: 'UT', source: 'sensors' });
  const { now } = day.tick('08:50').engine;
  const search = new Search(day.engine, {
    conflicts: day.conflicts(),
    now,
    wall: now,
    language: 'en',
    name: 'f',
  });
  Array.from(search.run());
  expect([search.trials, search.whyNone()]).toEqual([
    0,
    expect.stringMatching(/^No move helps a silent source/),
  ]);
});
