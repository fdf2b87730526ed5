import type { EventOf } from '../../domain/events/schemas.ts';
import type { Agenda } from './agenda.ts';
import { localTime } from './clock.ts';
import { type Day, type Hop, legsOf, type Trip } from './day.ts';
import { hubs } from './network.ts';
import type { Railway } from './railway.ts';

/** Tells what lasts from day to day: stations, sections, unit types, and where each unit starts. */
export function tellRailway(railway: Railway, agenda: Agenda): void {
  const { sections, platforms, minTurnarounds } = railway.network;
  for (const station of new Set([...sections.keys()].flatMap(({ from, to }) => [from, to]))) {
    agenda.tell('station.set', {
      station: railway.id(station.code),
      name: railway.name(station),
      ...railway.position(station),
      ...(minTurnarounds.has(station) && { minTurnaround: minTurnarounds.get(station) }),
      coupling: hubs.has(station) || minTurnarounds.has(station),
      platforms: Array.from(platforms.get(station)?.values() ?? [], (platform) => ({ ...platform })),
    });
  }
  for (const { from, to, km } of sections.keys()) {
    agenda.tell('section.set', { from: railway.id(from.code), to: railway.id(to.code), km });
  }
  for (const { name, family, carriages, length, seats } of new Set(railway.units.map((unit) => unit.type))) {
    agenda.tell('unit-type.set', { unitType: name, family, carriages, length, seats });
  }
  for (const { number, type, station } of railway.units) {
    agenda.tell('unit.set', {
      unit: railway.id(number),
      unitType: type.name,
      station: railway.id(station.code),
    });
  }
}

/** Tells a day's trips, duties and workshop appointments, before it starts to run. */
export function tellDay(railway: Railway, { date, duties, appointments }: Day, agenda: Agenda): void {
  for (const trip of new Set(duties.flatMap((duty) => duty.hops.map((hop) => hop.trip)))) {
    agenda.tell('trip.set', {
      trip: railway.id(trip.number),
      date,
      number: String(trip.number),
      ...(trip.line ? { line: trip.line, seatsNeeded: seatsNeeded(trip) } : { empty: true }),
      ...(trip.continues && { continues: railway.id(trip.continues.number) }),
      calls: callsOf(railway, trip),
    });
  }
  for (const { id, unit, hops } of duties) {
    const legs = legsOf(hops).map(({ trip, from, to }) => ({
      trip: railway.id(trip.number),
      ...(to - from < trip.hops.length && { from, to }),
    }));
    agenda.tell('duty.set', {
      duty: id,
      date,
      unit: railway.id(unit.number),
      unitType: unit.type.name,
      legs,
    });
  }
  for (const { unit, station, start, end } of appointments) {
    agenda.tell('maintenance.set', {
      maintenance: railway.id(`workshop-${date}-${unit.number}`),
      unit: railway.id(unit.number),
      station: railway.id(station.code),
      start: localTime(start),
      end: localTime(end),
    });
  }
}

/** The figure holds for every hop, so it follows from the hop with the fewest seats. */
function seatsNeeded({ hops, load }: Trip): number {
  const seatsOn = (hop: Hop): number => hop.duties.reduce((sum, { unit }) => sum + unit.type.seats, 0);
  return Math.round(load * Math.min(...hops.map(seatsOn)));
}

function callsOf(railway: Railway, { hops }: Trip): EventOf<'trip.set'>['calls'] {
  const [{ stage, departure }] = hops;
  const first = {
    station: railway.id(stage.path.from.code),
    departure: localTime(departure),
    platform: stage.fromPlatform,
  };
  const later = hops.map(({ stage, arrival }, index) => ({
    station: railway.id(stage.path.to.code),
    arrival: localTime(arrival),
    ...(index + 1 < hops.length && { departure: localTime(hops[index + 1].departure) }),
    platform: stage.toPlatform,
  }));
  return [first, ...later];
}
