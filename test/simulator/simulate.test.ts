import { describe, expect, test } from 'vitest';
import { parseEvent } from '../../domain/events/parse.ts';
import { Refusal } from '../../domain/refusal.ts';
import { toSeconds } from '../../domain/time.ts';
import { simulate } from '../../pipelines/simulator/simulate.ts';
import { replay } from './replay.ts';

function eventsOf(options) {
  const simulation = simulate(options);
  return [...simulation.plan(), ...simulation.live()];
}

const ofType = (events, type) => events.filter((event) => event.type === type);

describe('a national day', () => {
  const events = eventsOf({ seed: 3 });
  const trips = ofType(events, 'trip.set');

  test('has the size of the Dutch railway', () => {
    const units = ofType(events, 'unit.set').filter(({ station }) => station);
    const calls = trips.flatMap((trip) => trip.calls);

    expect(trips.length / 5000).toBeCloseTo(1, 1);
    expect(calls.length / 50_000).toBeCloseTo(1, 1);
    expect(events.length / 180_000).toBeCloseTo(1, 1);
    expect(new Set(units.map(({ unit }) => unit)).size).toBe(units.length);
    expect(units.length / 700).toBeCloseTo(1, 1);
    expect(ofType(events, 'station.set').length / 400).toBeCloseTo(1, 1);
  });

  test('has through trains, empty runs, portions, spares and workshop visits', () => {
    const duties = ofType(events, 'duty.set');

    expect(trips.some((trip) => trip.continues)).toBe(true);
    expect(trips.some((trip) => trip.empty)).toBe(true);
    expect(duties.some((duty) => duty.legs.some((leg) => leg.from > 0))).toBe(true);
    expect(ofType(events, 'unit.set').length - duties.length).toBeGreaterThan(30);
    expect(ofType(events, 'maintenance.set').length).toBeGreaterThan(30);
  });

  test('could have happened', () => {
    expect(() => replay(events)).not.toThrow();
  });

  test('could not have happened without its swaps, or without its spares', () => {
    const without = (type) => () => replay(events.filter((event) => event.type !== type));

    expect(without('duties.swapped')).toThrow('is not there');
    expect(without('duty.assigned')).toThrow('is unfit');
  });

  test('has a tree and a storm at its landmarks, and names them as causes', () => {
    const { landmarks } = simulate({ seed: 3 });
    const [tree, ...storm] = ofType(events, 'blockage.set').filter(({ to }) => to);
    const causes = (type) => ofType(events, type).map(({ cause }) => cause?.id);

    expect([tree, storm[0]].map(({ at }) => toSeconds(at))).toEqual([landmarks.tree, landmarks.storm]);
    expect(storm.length).toBeGreaterThan(3);
    expect(ofType(events, 'blockage.lifted')).toHaveLength(ofType(events, 'blockage.set').length);
    for (const type of ['trip.delayed', 'trip.cancelled', 'duties.swapped']) {
      expect(causes(type)).toEqual(expect.arrayContaining([tree.blockage, storm[0].cause.id]));
    }
  });
});

describe.each([
  ['2027-03-27', ['+01:00', '+02:00', '+02:00']],
  ['2027-10-30', ['+02:00', '+01:00', '+01:00']],
])('three days from %s, when clocks change', (date, offsets) => {
  const events = eventsOf({ date, days: 3, scale: 0.08 });

  test('continue from where each unit stands', () => {
    expect(() => replay(events)).not.toThrow();
  });

  test('keep their clock times', () => {
    const departures = ofType(events, 'trip.set')
      .filter(({ trip }) => trip === '520')
      .map(({ calls }) => calls[0].departure.slice(11));

    expect(departures).toEqual(offsets.map((offset) => departures[0].slice(0, 8) + offset));
  });

  test('are valid, labelled and in order', () => {
    const times = events.map(({ at }) => toSeconds(at));

    expect(
      events.map((event) => parseEvent(event).source).filter((source) => !source.startsWith('simulated')),
    ).toEqual([]);
    expect(times.filter((time, index) => time < times[index - 1])).toEqual([]);
  });
});

test('a seed gives the same bytes at every reading, and another seed other ones', () => {
  const simulation = simulate({ scale: 0.03 });
  const live = [...simulation.live()];
  const bytes = JSON.stringify([...simulation.plan(), ...live]);

  expect(JSON.stringify([...simulation.plan(), ...simulation.live()]) === bytes).toBe(true);
  expect(JSON.stringify(eventsOf({ scale: 0.03, seed: 1 })) === bytes).toBe(true);
  expect(JSON.stringify(eventsOf({ scale: 0.03, seed: 2 })) === bytes).toBe(false);
});

test('a second copy has its own ids, and lies to the east', () => {
  const plan = [...simulate({ scale: 1.1 }).plan()];
  const utrechts = ofType(plan, 'station.set').filter(({ name }) => name.startsWith('Utrecht Centraal'));

  expect(utrechts).toMatchObject([
    { station: 'UT', lat: 52.089, lon: 5.11 },
    { station: 'UT-2', lat: 52.089, lon: 9.61 },
  ]);
  for (const subject of ['trip', 'duty', 'unit', 'maintenance']) {
    const ids = ofType(plan, `${subject}.set`).map((event) => event[subject]);
    expect(new Set(ids).size).toBe(ids.length);
  }
});

test.each([
  [{ seed: 1.5 }, 'seed must be a whole number (found 1.5)'],
  [{ scale: 0 }, 'scale must be above 0 and at most 50 (found 0)'],
  [{ scale: 51 }, 'scale must be above 0 and at most 50 (found 51)'],
  [{ scale: Number.NaN }, 'scale must be above 0 and at most 50 (found NaN)'],
  [{ days: 0 }, 'days must be a whole number from 1 to 366 (found 0)'],
  [{ date: '2027-02-30' }, 'date must be a date such as 2027-01-04, from 1970 to 2999 (found 2027-02-30)'],
])('%o is refused', (options, message) => {
  expect(() => simulate(options)).toThrow(new Refusal(message));
});
