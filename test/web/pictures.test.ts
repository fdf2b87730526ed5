import { expect, test } from 'vitest';
import { forecast, planned } from '../../web/pictures/forecast.ts';
import { Room } from '../../web/pictures/labels.ts';
import { axisOf, segmentsOf } from '../../web/pictures/line-geometry.ts';
import { placeOf, planeOf, projection, viewAfter, WHOLE } from '../../web/pictures/map-geometry.ts';
import { handoverOf, moveOf } from '../../web/pictures/move.ts';
import { couplingsOf } from '../../web/pictures/pieces.ts';
import { afterGesture, ticksOf, xOf } from '../../web/pictures/time-scale.ts';
import { whereabouts, workOf } from '../../web/pictures/whereabouts.ts';

const date = '2027-01-04';
const at = (time) => Date.parse(`${date}T${time}Z`) / 1000;

/** On the equator, with B a quarter of the way from A to C. */
const network = {
  stations: new Map(
    Object.entries({ A: 0, B: 0.1, C: 0.4 }).map(([name, lon]) => [
      name,
      { name, position: { lat: 0, lon } },
    ]),
  ),
  paths: new Map([['A\nC', ['A', 'B', 'C']]]),
};

function trip(number, calls, units, more = {}) {
  const stops = calls.split(', ').map((call) => call.split(' '));
  return {
    trip: number,
    date,
    number,
    stations: stops.map(([station]) => station),
    planned: stops.flatMap(([, time]) => [at(time), at(time)]),
    lastActual: -1,
    pieces: units.map((unit) => ({ from: 0, to: stops.length - 1, duty: `D${unit}`, date, unit })),
    ...more,
  };
}

const byKey = (...trips) => new Map(trips.map((each) => [`${date}/${each.trip}`, each]));
const out = trip('1', 'A 08:00, C 08:40', ['1'], { delays: [0, 600, 600, 600] });
const back = trip('2', 'C 09:00, B 09:30, A 09:40', ['1', '2']);

test('a unit is where the forecast puts it, unless it was later said to be elsewhere', () => {
  const units = new Map([['1', { restart: { station: 'B', time: at('10:00') } }]]);
  const where = (time) => whereabouts({ trips: byKey(out, back), units }, '1', at(time));
  expect(where('08:45')).toMatchObject({ station: 'A', towards: 'C', running: { trip: out } });
  expect(where('08:55')).toMatchObject({ station: 'C', since: at('08:50'), next: { trip: back } });
  expect(where('09:50').station).toBe('A');
  expect(where('10:05').station).toBe('B');
});

test('a unit loses a trip that goes to another unit or is removed', () => {
  expect(workOf(byKey(out, back), '1')).toHaveLength(2);
  const reassigned = byKey(trip('1', 'A 08:00, C 08:40', ['3']));
  expect(workOf(reassigned, '1')).toEqual([]);
  expect(workOf(reassigned, '3')).toHaveLength(1);
});

test('a remainder is swapped with a unit that still has work, and assigned to one that has none', () => {
  const trips = byKey(out, back, trip('3', 'A 07:00, C 07:40', ['3']));
  const [work] = workOf(trips, '1');
  const after = `${date}T08:00:00Z`;
  expect(moveOf(trips, work.piece, work.plannedStart, '2')).toEqual({
    type: 'duties.swapped',
    date,
    after,
    duties: ['D1', 'D2'],
  });
  expect(moveOf(trips, work.piece, work.plannedStart, '3')).toEqual({
    type: 'duty.assigned',
    date,
    after,
    duty: 'D1',
    unit: '3',
  });
});

test('a running train is handed over at its next stop', () => {
  const [work] = workOf(byKey(back), '1');
  const handovers = ['08:00', '09:10', '09:35'].map((now) => handoverOf(work, at(now)));
  expect(handovers).toEqual([at('09:00'), at('09:30'), undefined]);
});

test('a piece shows the hops that it shares', () => {
  const [first, second] = back.pieces;
  const joined = { ...back, pieces: [first, { ...second, from: 1 }] };
  expect(couplingsOf(workOf(byKey(joined), '1')[0])).toMatchObject([
    { start: at('09:30'), end: at('09:40') },
  ]);
});

test('a diagram spaces stations by distance, and a train passes those that it skips', () => {
  const axis = axisOf(network, out);
  expect(axis).toEqual(axisOf(network, back));
  expect(axis.shares.get('B')).toBeCloseTo(0.25);
  expect(segmentsOf(network, axis, out, planned)[0].end).toBeCloseTo(at('08:10'));
  expect(segmentsOf(network, axis, out, forecast)[0].end).toBeCloseTo(at('08:20'));
});

test('without positions, a diagram spaces stations evenly and says so', () => {
  const axis = axisOf({ ...network, stations: new Map() }, back);
  expect([axis.shares.get('B'), axis.isToScale]).toEqual([0.5, false]);
  expect(planeOf(new Map([['A', { name: 'A' }]]))).toBeUndefined();
});

test('a diagram tells what has run from what is forecast or cancelled', () => {
  const states = (more) =>
    segmentsOf(network, axisOf(network, back), { ...back, ...more }, forecast).map(({ state }) => state);
  expect(states({ lastActual: 2 })).toEqual(['actual', 'forecast', 'forecast']);
  expect(states({ cancelled: [1] })).toEqual(['forecast', 'cancelled', 'cancelled']);
});

test('the map has a train at a station when the diagram does, and not while it is cancelled', () => {
  const plane = planeOf(network.stations);
  expect(placeOf(network, plane, out, at('08:20')).x).toBeCloseTo(plane.points.get('B').x, 8);
  expect(placeOf(network, plane, out, at('08:05'))).toBeUndefined();
  expect(placeOf(network, plane, { ...out, cancelled: [0] }, at('08:20'))).toBeUndefined();
});

test('a zoom keeps what is under the pointer in place', () => {
  const [plane, size] = [planeOf(network.stations), { width: 800, height: 600 }];
  const b = plane.points.get('B');
  const { x, y } = projection(plane, size, WHOLE)(b);
  const view = viewAfter(plane, size, WHOLE, { scale: 2, x: -x, y: -y });
  expect(projection(plane, size, view)(b).x).toBeCloseTo(x);

  const scale = { start: at('08:00'), span: 7200, left: 100, width: 800 };
  expect(xOf(afterGesture(scale, { scale: 50, x: -49 * 500, y: 0 }), at('09:00'))).toBeCloseTo(500);
});

test("ticks fall on the round times of the network's clock", () => {
  const scale = { start: at('08:00'), span: 7200, left: 0, width: 200 };
  expect(ticksOf(scale, 5.5 * 3600)).toEqual([at('08:30'), at('09:30')]);
});

test('a label takes another side of its point, and is left out when all are taken', () => {
  const room = new Room({ width: 400, height: 400 });
  const places = Array.from({ length: 5 }, () => room.beside({ x: 200, y: 200 }, 'Gouda', 9));
  expect(places.map(Boolean)).toEqual([true, true, true, true, false]);
});
