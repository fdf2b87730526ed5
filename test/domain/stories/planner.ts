import { toSeconds } from '../../../domain/time.ts';
import { CREWS, DATES, DUTIES, iso, morning, POSITIONS, STATIONS, TRIPS, TYPES, UNITS } from './dice.ts';

/** Makes the events of a plan. */
export function plannerOf(dice) {
  const { int, chance, pick, maybe, minutes, two, trips, someDate, someTrip, key, part } = dice;
  const chained = pick([85, 85, 40]);

  /** Most trips start where the one before ended, a little later, so that delays knock on. */
  function tripSet(date = someDate(), trip = pick(TRIPS)) {
    const before = trips.get(date + TRIPS[TRIPS.indexOf(trip) - 1]);
    const last = chance(chained) ? before?.calls.at(-1) : undefined;
    let station = last?.station ?? pick(STATIONS);
    let time = last ? toSeconds(last.departure) + minutes(0, 6) : morning(date) + minutes(0, 40);
    let index = STATIONS.indexOf(station);
    const step = index < 2 ? 1 : -1;
    const calls = Array.from({ length: int(2, 5) }, () => {
      const dwell = chance(25) ? minutes(2, 6) : minutes(0, 1);
      const call = { station, arrival: maybe(80, iso(time)), departure: iso(time + dwell) };
      const next = chance(70) ? STATIONS[index + step * pick([1, 1, 1, 2, 3])] : undefined;
      station = next ?? pick(STATIONS);
      time += dwell + (chance(5) ? 0 : minutes(2, 5) * Math.abs(STATIONS.indexOf(station) - index));
      index = STATIONS.indexOf(station);
      return {
        ...call,
        platform: maybe(70, pick(['1', '2'])),
        pass: maybe(10, true),
        reverses: maybe(10, chance(50)),
      };
    });
    // Some follow the one before closely, over the same platforms.
    const later = (written, gap) => written && iso(toSeconds(written) + gap);
    const gap = minutes(0, 4);
    const follower = before?.calls.map((call) => ({
      ...call,
      arrival: later(call.arrival, gap),
      departure: later(call.departure, gap),
    }));
    const extras = {
      empty: maybe(10, true),
      seatsNeeded: maybe(50, pick([200, 400])),
      continues: maybe(20, before?.trip),
    };
    trips.set(date + trip, { type: 'trip.set', trip, date, calls: maybe(15, follower) ?? calls, ...extras });
    return trips.get(date + trip);
  }

  function dutySet(date = someDate(), duty = pick(DUTIES)) {
    const own = TRIPS.filter(() => chance(60)).flatMap((trip) => trips.get(date + trip) ?? []);
    const next = date === DATES[0] && chance(15) ? [someTrip(DATES[1])] : [];
    const legs = [...own, ...next].map((trip) => ({
      ...key(trip),
      ...part(trip, 20),
      position: maybe(80, int(1, 4)),
      travels: maybe(6, true),
    }));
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
      coupling: maybe(50, chance(70)),
      couplingTime: maybe(30, minutes(0, 4)),
      stablingLength: maybe(60, pick([0, 100, 200])),
    };
  }

  const typeSet = (unitType = pick(TYPES)) => ({
    type: 'unit-type.set',
    unitType,
    family: maybe(80, pick(['x', 'y'])),
    length: maybe(85, pick([75, 100, 160])),
    seats: maybe(85, pick([100, 200, 300])),
    equipment: maybe(80, pick([[], ['etcs'], ['ETCS', '1500V']])),
  });

  const sectionSet = ([from, to] = two(STATIONS)) => ({
    type: 'section.set',
    from,
    to,
    km: maybe(60, int(4000, 30_000) / 1000),
    singleTrack: maybe(90, chance(80)),
    requires: maybe(70, pick([[], ['ETCS'], ['1500 V']])),
  });

  const unitSet = (unit = pick(UNITS)) => ({
    type: 'unit.set',
    unit,
    unitType: maybe(80, pick(TYPES)),
    station: maybe(40, pick(STATIONS)),
    kmToService: maybe(50, int(5, 150)),
  });

  return { tripSet, dutySet, crewSet, stationSet, typeSet, sectionSet, unitSet };
}
