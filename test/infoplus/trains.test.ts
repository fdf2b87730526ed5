import { expect, test } from 'vitest';
import { orderOn } from '../../domain/derived/composition.ts';
import { readInfoPlus } from '../../pipelines/infoplus/messages.ts';
import { unitNumber } from '../../pipelines/infoplus/values.ts';
import { at, DATE, dvs, engineWith, inAnyOrder, outline, part, positions, rit, stop } from './messages.ts';

const north = (stamp, first = ['4011'], second = first, arrival = '09:00') =>
  rit(
    500,
    stamp,
    part(500, stop('UT', '', '08:00', first), stop('AMF', '08:15', '08:20', second), stop('ZL', arrival, '')),
  );
const back = (from, departure) =>
  rit(501, '06:00', part(501, stop(from, '', departure, ['4011']), stop('UT', '11:00', '')));
const train = (engine, number = '500') => outline(engine, `${DATE}/${number}`);
const kinds = (engine) => engine.report().conflicts.map(({ kind }) => kind);

test('a newer composition replaces an older one whole', () => {
  const engine = inAnyOrder([
    north('06:00', ['4011', '4012', '4013']),
    north('07:00', ['4020']),
    north('06:30', []),
  ]);
  expect(train(engine).units).toEqual(['4020 ICM 3 UT-ZL 1']);
});

test('two messages with one stamp give one result', () => {
  expect(train(inAnyOrder([north('06:00', ['4011']), north('06:00', ['4012'])])).units).toHaveLength(1);
});

test('a unit stays behind', () => {
  const engine = engineWith([north('06:00', ['4011', '4012'], ['4011', '4012!'])]);
  expect(train(engine).units).toEqual(['4011 ICM 3 UT-ZL 1', '4012 ICM 3 UT-AMF 2']);
  expect(kinds(engine)).toEqual([]);
});

test.each([
  [['4011'], ['4012', '4011']],
  [['4011'], ['4011', '4012']],
  [
    ['4011', '4012'],
    ['4013', '4012', '4011'],
  ],
])('%j goes on as %j', (first, second) => {
  const { railway } = inAnyOrder([north('05:00'), north('06:00', first, second)]);
  const order = (hop) => orderOn(railway, railway.runs.get(`${DATE}/500`), hop).map(({ unit }) => unit);
  expect([order(0), order(1)]).toEqual([first, second]);
});

test.each([
  [500, '500-AMF-DV'],
  [1700, '1700'],
])('a wing that goes on as %s is trip %s', (number, trip) => {
  const trunk = part(500, stop('UT', '', '08:00', ['4011>ZL', '4012>DV']), stop('AMF', '08:15', ''));
  const engine = engineWith([
    rit(
      500,
      '06:00',
      [trunk, part(500, stop('AMF', '', '08:20', ['4011>ZL']), stop('ZL', '09:00', ''))],
      [trunk, part(number, stop('AMF', '', '08:23', ['4012>DV']), stop('DV', '09:05', ''))],
    ),
  ]);
  expect(train(engine).units).toEqual(['4011 ICM 3 UT-ZL 1', '4012 ICM 3 UT-AMF 2']);
  expect(train(engine, trip)).toMatchObject({ departs: '08:23', units: ['4012 ICM 3 AMF-DV 1'] });
  expect(kinds(engine)).toEqual([]);
});

test('a newer departure overrules the journey, and an older one only with what has happened', () => {
  const engine = inAnyOrder([
    dvs(500, '08:01', 'UT', '08:00>08:01', { towards: 'AMF', status: 5, units: ['4099'] }),
    north('08:05'),
    dvs(500, '08:10', 'AMF', '08:20>08:26', { units: ['4030'] }),
    dvs(500, '08:10', 'DV', '08:40'),
  ]);
  expect(train(engine)).toMatchObject({
    stations: 'UT AMF ZL',
    units: ['4011 ICM 3 UT-AMF 1', '4030 ICM 3 AMF-ZL'],
    late: ['AMF dep 08:26:00'],
    happened: ['UT dep 08:01:00'],
  });
});

test('an empty run that the feed leaves out is no break, and a train without units is not uncovered', () => {
  expect(kinds(engineWith([north('06:00'), back('DV', '10:00')]))).toEqual([]);
  expect(kinds(engineWith([north('06:00', [])]))).toEqual([]);
});

test('a late unit, and one on two trains, are conflicts', () => {
  const late = north('07:50', ['4011'], ['4011'], '09:00>09:15');
  expect(kinds(inAnyOrder([north('06:00'), late, back('ZL', '09:10')]))).toEqual(['late-turnaround']);
  expect(kinds(engineWith([north('06:00'), back('ZL', '08:50')]))).toEqual(['double-booking']);
});

test('a cancellation strands a unit, until a newer message takes it back', () => {
  const messages = [north('06:00'), back('ZL', '09:10'), dvs(500, '07:00', 'AMF', '08:20', { codes: [32] })];
  expect(kinds(inAnyOrder(messages))).toEqual(['location-break']);
  expect(kinds(inAnyOrder([...messages, north('07:10')]))).toEqual([]);
});

test('a stop that is skipped cancels no hop', () => {
  const stops = [
    stop('UT', '', '08:00', ['4011']),
    stop('AMF', '08:15', '08:20', [], [32, 39]),
    stop('ZL', '09:00', ''),
  ];
  expect(train(engineWith([rit(500, '06:00', part(500, ...stops))]))).toMatchObject({
    cancelled: [],
    units: ['4011 ICM 3 UT-ZL 1'],
  });
});

test('a departure alone shows an unfit unit, and says that the rest is unknown', () => {
  const defect = { type: 'defect.reported', at: at('06:00'), defect: 'd', unit: '4011', effect: 'immobile' };
  const engine = engineWith([dvs(500, '07:00', 'AMF', '08:20', { units: ['4011'] })], [defect]);
  expect(kinds(engine)).toEqual(['unfit-unit']);
  expect(engine.report().unchecked[0].reason).toContain(`not the whole journey, are known of ${DATE}/500`);
});

test("a departure is only a report on a trip from another plan, and the planner's types stand", () => {
  const calls = ['UT', 'AMF', 'ZL'].map((station, index) => ({ station, departure: at(`08:${2 * index}0`) }));
  const plan = [
    { type: 'unit-type.set', at: at('01:00'), unitType: 'ICM 3', seats: 228 },
    { type: 'trip.set', at: at('01:00'), trip: '500', date: DATE, calls },
  ];
  const engine = inAnyOrder(
    [dvs(500, '07:00', 'AMF', '08:20>08:24', { units: ['4011'] }), back('ZL', '10:00')],
    plan,
  );
  expect(train(engine)).toMatchObject({ stations: 'UT AMF ZL', units: [], late: ['AMF dep 08:24:00'] });
  expect(engine.railway.facts.unitTypes.get('ICM 3').seats).toBe(228);
});

test('what is stated of a day goes with that day', () => {
  const engine = engineWith([north('06:00'), dvs(600, '07:00', 'UT', '08:00', { towards: 'UT' })]);
  const later = Date.parse('2027-01-09') / 1000;
  engine.tick(later);
  engine.sweep(later);
  expect(engine.railway.facts.statements.size).toBe(0);
});

test('positions are fixes, but for those without a place or from the future', () => {
  const message = positions(
    ['4011', at('08:09'), 52.1, 5.1],
    ['4012', `${DATE}T09:08:00`, 52.2, 5.2],
    ['4013', at('08:09'), 0, 0],
    ['4014', at('11:00'), 52, 5],
  );
  expect(readInfoPlus(message)).toMatchObject([
    { type: 'unit.located', unit: '4011', at: at('08:09'), lat: 52.1, lon: 5.1 },
    { unit: '4012', at: `${DATE}T09:08:00+01:00` },
  ]);
});

test('unit numbers', () => {
  const written = ['000000-09547-0', '000001-86008-0', '000000-02600-0', '2012', '0', undefined];
  expect(written.map(unitNumber)).toEqual(['9547', '186008', '2600', '2012', undefined, undefined]);
});
