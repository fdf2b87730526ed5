import { HOUR, MINUTE, toIso, toSeconds } from '../../../domain/time.ts';

export const DATES = ['2027-01-04', '2027-01-05'];
/** A to D lie along a line, E beside it, and F within 500 m of B. */
export const POSITIONS = {
  A: [52, 5],
  B: [52.071, 5.013],
  C: [52.153, 5.002],
  D: [52.24, 5.031],
  E: [52.11, 5.19],
  F: [52.073, 5.015],
};
export const STATIONS = Object.keys(POSITIONS);
export const LINE = ['AB', 'BC', 'CD'];
export const UNITS = ['u1', 'u2', 'u3', 'u4'];
export const TYPES = ['ICM', 'DDZ', 'SLT'];
export const DUTIES = ['d1', 'd2', 'd3'];
export const CREWS = ['c1', 'c2'];
export const TRIPS = ['t1', 't2', 't3', 't4', 't5'];

export const iso = (time) => toIso(time, HOUR);
export const morning = (date) => toSeconds(`${date}T08:00:00+01:00`);

/** Random choices about one small, crowded railway. Few names and whole minutes make things meet and tie. */
export function diceOf(random) {
  const int = (min, max) => random.nextInt(min, max);
  const chance = (percent) => int(1, 100) <= percent;
  const pick = (items) => items[int(0, items.length - 1)];
  const maybe = (percent, value) => (chance(percent) ? value : undefined);
  const minutes = (min, max) => int(min, max) * MINUTE;
  const two = (items) => {
    const first = pick(items);
    return [first, pick(items.filter((item) => item !== first))];
  };
  const trips = new Map();
  const clock = { now: morning(DATES[0]) - 10 * MINUTE, date: DATES[0] };
  const someDate = () => (chance(85) ? clock.date : pick(DATES));
  const someTime = (date = someDate()) => morning(date) + minutes(0, 100);
  const someTrip = (date = someDate()) => trips.get(date + pick(TRIPS)) ?? trips.get(date + TRIPS[0]);
  const key = ({ trip, date }) => ({ trip, date });
  const reference = (trip, call) => (chance(50) ? call : trip.calls[call].station);
  const period = (start = someTime()) => ({ start: iso(start), end: iso(start + minutes(1, 60)) });

  function part(trip, percent) {
    const from = int(0, trip.calls.length - 2);
    const to = int(from + 1, trip.calls.length - 1);
    return { from: maybe(percent, reference(trip, from)), to: maybe(percent, reference(trip, to)) };
  }

  function atCall(trip = someTrip(), call = int(0, trip.calls.length - 1)) {
    const planned = toSeconds(trip.calls[call].departure);
    return {
      about: { ...key(trip), call: reference(trip, call) },
      near: () => iso(planned + minutes(-2, 15)),
    };
  }

  return {
    int,
    chance,
    pick,
    maybe,
    minutes,
    two,
    trips,
    clock,
    someDate,
    someTime,
    someTrip,
    key,
    period,
    part,
    atCall,
  };
}
