import * as fc from 'fast-check';
import { HOUR, MINUTE } from '../../domain/time.ts';
import {
  CREWS,
  DATES,
  DUTIES,
  diceOf,
  iso,
  LINE,
  morning,
  POSITIONS,
  STATIONS,
  TRIPS,
  TYPES,
  UNITS,
} from './stories/dice.ts';
import { plannerOf } from './stories/planner.ts';

/** Makes the events of one small, crowded railway. */
function author(random) {
  const dice = diceOf(random);
  const {
    int,
    chance,
    pick,
    maybe,
    minutes,
    two,
    clock,
    someDate,
    someTime,
    someTrip,
    key,
    period,
    part,
    atCall,
  } = dice;
  const { tripSet, dutySet, crewSet, stationSet, typeSet, sectionSet, unitSet } = plannerOf(dice);

  function availability(type, { start, end } = period()) {
    return { type, crewDuty: pick(CREWS), date: someDate(), start: maybe(50, start), end: maybe(50, end) };
  }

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
    const extent = { from, to: maybe(75, to), oneWay: maybe(30, true) };
    if (chance(25)) Object.assign(extent, { to: undefined, platform: pick(['1', '2']) });
    return { type: 'blockage.set', blockage: pick(['b1', 'b2']), ...extent, start, end: maybe(70, end) };
  }

  const defect = () => ({
    type: 'defect.reported',
    defect: pick(['f1', 'f2']),
    unit: pick(UNITS),
    effect: pick(['none', 'not-leading', 'not-leading', 'not-leading', 'out-of-service', 'immobile']),
    cab: maybe(70, pick(['A', 'b'])),
  });

  function oriented(unit = pick(UNITS)) {
    const { call, ...trip } = atCall().about;
    return { type: 'unit.oriented', unit, cab: pick(['A', 'B']), ...trip, call: maybe(40, call) };
  }

  function located(unit = pick(UNITS), station = pick(STATIONS)) {
    const [lat, lon] = POSITIONS[station].map((degrees) => degrees + int(-30, 30) / 1000);
    return {
      type: 'unit.located',
      unit,
      ...(chance(70) ? { lat, lon } : { station }),
      source: maybe(60, 'gps'),
    };
  }

  const facts = [
    stationSet,
    typeSet,
    unitSet,
    blockage,
    blockage,
    () => availability('crew.unavailable'),
    () => availability('crew.available'),
    sectionSet,
    defect,
    defect,
    oriented,
    oriented,
    () => ({ type: 'blockage.lifted', blockage: pick(['b1', 'b2']) }),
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
    located,
    located,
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

  /** A source is heard often enough for its silence to count. */
  function chatter(unit = pick(UNITS)) {
    const start = clock.now - minutes(8, 12);
    return Array.from({ length: 10 }, (_, minute) => {
      clock.now = Math.max(clock.now, start + minute * MINUTE);
      return { ...located(unit), source: 'gps', at: iso(start + minute * MINUTE) };
    });
  }

  function step(earlier) {
    clock.now += minutes(0, 4);
    if (clock.date === DATES[0] && chance(2))
      Object.assign(clock, { date: DATES[1], now: morning(DATES[1]) });
    const roll = int(1, 100);
    if (roll <= 2) return chatter();
    if (roll <= 30) {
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
      ...(chance(60) ? LINE.map((section) => sectionSet(section)) : []),
      ...TYPES.map((type) => typeSet(type)),
      ...UNITS.filter(() => chance(70)).map((unit) => unitSet(unit)),
      ...DATES.flatMap((date) => TRIPS.slice(0, int(2, 5)).map((trip) => tripSet(date, trip))),
      ...DATES.flatMap((date) => DUTIES.slice(0, int(2, 3)).map((duty) => dutySet(date, duty))),
      ...CREWS.map((crewDuty) => crewSet(DATES[0], crewDuty)),
      ...UNITS.filter(() => chance(50)).map((unit) => oriented(unit)),
    ];
    const steps = plan.map((event) => stamped(event, HOUR));
    for (let count = int(20, 50); count > 0; count--) steps.push(...[step(steps)].flat());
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
    return [...steps.keys()].reverse().values().map(without);
  }
}

/** Lists of events and `{ tick }`s, ending in reports marked `burst`. A failing one shrinks step by step. */
export const stories = new Stories();
