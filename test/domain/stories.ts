import fc from 'fast-check';
import { HOUR, MINUTE, toIso, toSeconds } from '../../domain/time.ts';

const DATES = ['2027-01-04', '2027-01-05'];
/** A to D lie along a line, E beside it, and F within 500 m of B. */
const POSITIONS = {
  A: [52, 5],
  B: [52.071, 5.013],
  C: [52.153, 5.002],
  D: [52.24, 5.031],
  E: [52.11, 5.19],
  F: [52.073, 5.015],
};
const STATIONS = Object.keys(POSITIONS);
const UNITS = ['u1', 'u2', 'u3', 'u4'];
const TYPES = ['ICM', 'DDZ', 'SLT'];
const DUTIES = ['d1', 'd2', 'd3'];
const CREWS = ['c1', 'c2'];
const TRIPS = ['t1', 't2', 't3', 't4', 't5'];

const iso = (time) => toIso(time, HOUR);
const morning = (date) => toSeconds(`${date}T08:00:00+01:00`);

/** Makes the events of one small, crowded railway. Few names and whole minutes make things meet and tie. */
function author(random) {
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

  /** Most trips start where the one before ended, a little later, so that delays knock on. */
  function tripSet(date = someDate(), trip = pick(TRIPS)) {
    const before = trips.get(date + TRIPS[TRIPS.indexOf(trip) - 1]);
    const last = chance(80) ? before?.calls.at(-1) : undefined;
    let station = last?.station ?? pick(STATIONS);
    let time = last ? toSeconds(last.departure) + minutes(0, 6) : morning(date) + minutes(0, 40);
    let index = STATIONS.indexOf(station);
    const step = index < 2 ? 1 : -1;
    const calls = Array.from({ length: int(2, 5) }, () => {
      const dwell = minutes(0, 1);
      const call = { station, arrival: maybe(80, iso(time)), departure: iso(time + dwell) };
      const next = chance(70) ? STATIONS[index + step * pick([1, 1, 1, 2, 3])] : undefined;
      station = next ?? pick(STATIONS);
      time += dwell + (chance(5) ? 0 : minutes(2, 5) * Math.abs(STATIONS.indexOf(station) - index));
      index = STATIONS.indexOf(station);
      return { ...call, platform: maybe(70, pick(['1', '2'])), pass: maybe(10, true) };
    });
    const extras = {
      empty: maybe(10, true),
      seatsNeeded: maybe(50, pick([200, 400])),
      continues: maybe(20, before?.trip),
    };
    trips.set(date + trip, { type: 'trip.set', trip, date, calls, ...extras });
    return trips.get(date + trip);
  }

  function dutySet(date = someDate(), duty = pick(DUTIES)) {
    const own = TRIPS.filter(() => chance(60)).flatMap((trip) => trips.get(date + trip) ?? []);
    const next = date === DATES[0] && chance(15) ? [someTrip(DATES[1])] : [];
    const legs = [...own, ...next].map((trip) => ({ ...key(trip), ...part(trip, 20) }));
    return {
      type: 'duty.set',
      duty,
      date,
      legs,
      unit: maybe(80, pick(UNITS)),
      unitType: maybe(60, pick(TYPES)),
    };
  }

  function crewSet(date = someDate(), crewDuty = pick(CREWS)) {
    return { type: 'crew-duty.set', crewDuty, date, legs: dutySet(date).legs };
  }

  function availability(type, { start, end } = period()) {
    return { type, crewDuty: pick(CREWS), date: someDate(), start: maybe(50, start), end: maybe(50, end) };
  }

  function stationSet(station = pick(STATIONS)) {
    const [lat, lon] = chance(75) ? POSITIONS[station] : [];
    const platforms = maybe(70, [
      { platform: '1', length: pick([150, 250]) },
      { platform: '2', length: maybe(50, 200) },
    ]);
    const name = maybe(30, `${station}-town`);
    return {
      type: 'station.set',
      station,
      name,
      lat,
      lon,
      platforms,
      minTurnaround: maybe(50, minutes(0, 8)),
    };
  }

  const typeSet = (unitType = pick(TYPES)) => ({
    type: 'unit-type.set',
    unitType,
    family: maybe(80, pick(['x', 'y'])),
    length: maybe(85, pick([75, 100, 160])),
    seats: maybe(85, pick([100, 200, 300])),
  });

  const unitSet = (unit = pick(UNITS)) => ({
    type: 'unit.set',
    unit,
    unitType: maybe(80, pick(TYPES)),
    station: maybe(40, pick(STATIONS)),
  });

  function actual(type, { about, near } = atCall()) {
    return { type, ...about, time: near() };
  }

  function alteration(type, trip = someTrip()) {
    return { type, ...key(trip), ...part(trip, 60), source: maybe(50, pick(['desk', 'yard'])) };
  }

  function update(trip = someTrip()) {
    const calls = [...trip.calls.keys()]
      .filter(() => chance(50))
      .map((call) => ({
        call,
        [pick(['arrival', 'departure', 'arrival', 'departure', 'arrived', 'departed'])]: atCall(
          trip,
          call,
        ).near(),
      }));
    const cancelled = maybe(25, [part(trip, 60)]);
    return {
      type: 'trip.updated',
      ...key(trip),
      source: pick(['gps', 'feed']),
      calls: maybe(80, calls),
      cancelled,
    };
  }

  const delay = () => ({
    type: 'trip.delayed',
    ...atCall().about,
    delay: minutes(-2, 25),
    departureDelay: maybe(20, minutes(0, 25)),
  });

  const reports = [
    delay,
    delay,
    delay,
    () => actual('trip.arrived'),
    () => actual('trip.departed'),
    () => alteration('trip.cancelled'),
    () => alteration('trip.reinstated'),
    () => ({ type: 'trip.replatformed', ...atCall().about, platform: pick(['1', '2', '3']) }),
  ];

  function blockage([from, to] = two(STATIONS)) {
    const { start, end } = period();
    const extent = { from, to: maybe(75, to), oneWay: maybe(30, true), platform: maybe(5, '1') };
    return { type: 'blockage.set', blockage: pick(['b1', 'b2']), ...extent, start, end: maybe(70, end) };
  }

  const effect = () => pick(['none', 'not-leading', 'out-of-service', 'immobile']);
  const facts = [
    stationSet,
    typeSet,
    unitSet,
    blockage,
    blockage,
    () => availability('crew.unavailable'),
    () => availability('crew.available'),
    ([from, to] = two(STATIONS)) => ({
      type: 'section.set',
      from,
      to,
      km: maybe(60, int(4000, 30_000) / 1000),
    }),
    () => ({ type: 'blockage.lifted', blockage: pick(['b1', 'b2']) }),
    () => ({ type: 'defect.reported', defect: pick(['f1', 'f2']), unit: pick(UNITS), effect: effect() }),
    () => ({ type: 'defect.cleared', defect: pick(['f1', 'f2']) }),
    () => ({
      type: 'maintenance.set',
      maintenance: pick(['m1', 'm2']),
      unit: pick(UNITS),
      station: pick(STATIONS),
      ...period(),
    }),
    () => ({ type: 'maintenance.removed', maintenance: pick(['m1', 'm2']) }),
    () => ({ type: 'unit.removed', unit: pick(UNITS) }),
    () => ({ type: 'unit.located', unit: pick(UNITS), station: pick(STATIONS) }),
  ];

  const plans = [tripSet, tripSet, dutySet, dutySet, crewSet, someTrip];

  const decisions = [
    ({ about, near } = atCall()) => ({ type: 'trip.retimed', ...about, departure: near() }),
    (date = someDate()) => ({
      type: 'duty.assigned',
      duty: pick(DUTIES),
      date,
      unit: pick([...UNITS, null]),
      after: maybe(60, iso(someTime(date))),
    }),
    (date = someDate(), { start, end } = period(someTime(date))) => ({
      type: 'duty.cut',
      duty: pick(DUTIES),
      date,
      after: start,
      until: maybe(60, end),
    }),
    (date = someDate()) => ({
      type: 'duties.swapped',
      date,
      duties: two(DUTIES),
      after: iso(someTime(date)),
    }),
  ];

  const others = [
    () => ({ type: 'trip.removed', ...key(someTrip()) }),
    () => ({ type: 'duty.removed', duty: pick(DUTIES), date: someDate() }),
    () => ({ type: 'plan.activated', plan: pick(['p1', 'p2']) }),
    () => ({ type: 'event.retracted', event: `e${int(1, 4)}` }),
    update,
    update,
  ];

  const stamped = (event, ago = 0) => ({ ...event, at: iso(clock.now - ago) });
  const late = () => (chance(30) ? minutes(1, 20) : 0);
  let ids = 0;

  function step(earlier) {
    clock.now += minutes(0, 4);
    if (clock.date === DATES[0] && chance(2))
      Object.assign(clock, { date: DATES[1], now: morning(DATES[1]) });
    const roll = int(1, 100);
    if (roll <= 35) {
      const marks = { id: chance(40) ? `e${++ids}` : undefined, cause: maybe(10, 'storm') };
      return stamped({ ...pick(reports)(), ...marks }, late());
    }
    if (roll <= 60) return stamped(pick(facts)(), late());
    if (roll <= 69) return stamped({ ...pick(plans)(), plan: maybe(20, pick(['p1', 'p2'])) }, late());
    if (roll <= 81) return stamped(pick(decisions)());
    if (roll <= 92) return stamped(pick(others)());
    if (roll <= 94) return pick(earlier.filter(({ type }) => type !== 'trip.updated'));
    clock.now += minutes(0, 20);
    return { tick: clock.now };
  }

  function story() {
    const plan = [
      ...STATIONS.filter(() => chance(80)).map((station) => stationSet(station)),
      ...TYPES.map((type) => typeSet(type)),
      ...UNITS.filter(() => chance(70)).map((unit) => unitSet(unit)),
      ...DATES.flatMap((date) => TRIPS.slice(0, int(2, 5)).map((trip) => tripSet(date, trip))),
      ...DATES.flatMap((date) => DUTIES.slice(0, int(2, 3)).map((duty) => dutySet(date, duty))),
      ...CREWS.map((crewDuty) => crewSet(DATES[0], crewDuty)),
    ];
    const steps = plan.map((event) => stamped(event, HOUR));
    for (let count = int(20, 50); count > 0; count--) steps.push(step(steps));
    return steps;
  }

  /** Reports with stamps that differ from each other. */
  const burst = () =>
    Array.from({ length: 12 }, (_, index) => ({ ...stamped(pick(reports)(), 7 * index), burst: true }));

  return { story, burst };
}

class Stories extends fc.Arbitrary {
  generate(random) {
    const { story, burst } = author(random);
    return new fc.Value(JSON.parse(JSON.stringify([...story(), ...burst()])), undefined);
  }

  canShrinkWithoutContext() {
    return false;
  }

  shrink(steps) {
    const without = (index) => new fc.Value(steps.toSpliced(index, 1), undefined);
    return fc.stream([...steps.keys()].reverse().values()).map(without);
  }
}

/** Lists of events and `{ tick }`s, ending in reports marked `burst`. A failing one shrinks step by step. */
export const stories = new Stories();
