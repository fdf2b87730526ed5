import type { EventOf } from '../../domain/events/schemas.ts';
import { MINUTE } from '../../domain/time.ts';
import type { Agenda, Fields } from './agenda.ts';
import { localTime } from './clock.ts';
import {
  type Day,
  type Diagram,
  type Driver,
  type Hop,
  type Leg,
  legsOf,
  type Roster,
  type Trip,
  type Unit,
} from './day.ts';
import { requirementsOf } from './infrastructure.ts';
import type { Railway } from './railway.ts';
import type { Station } from './stations.ts';

const COUPLING_TIME = 3 * MINUTE;

/** Tells what lasts from day to day: stations, sections and unit types. */
export function tellRailway(railway: Railway, agenda: Agenda): void {
  const sections = [...railway.network.sections.keys()];
  for (const station of new Set(sections.flatMap(({ from, to }) => [from, to]))) {
    agenda.tell('station.set', stationFields(railway, station));
  }
  for (const section of sections) {
    agenda.tell('section.set', {
      from: railway.id(section.from.code),
      to: railway.id(section.to.code),
      km: section.km,
      singleTrack: railway.singleTrack.has(section),
      requires: requirementsOf(section),
    });
  }
  for (const { name, family, carriages, length, seats, equipment } of new Set(
    railway.units.map((unit) => unit.type),
  )) {
    agenda.tell('unit-type.set', { unitType: name, family, carriages, length, seats, equipment });
  }
}

export function stationFields(railway: Railway, station: Station): Fields<'station.set'> {
  const minTurnaround = railway.network.minTurnarounds.get(station);
  const coupling = railway.network.couplesAt(station);
  return {
    station: railway.id(station.code),
    name: railway.name(station),
    ...railway.position(station),
    ...(minTurnaround && { minTurnaround }),
    coupling,
    ...(coupling && { couplingTime: COUPLING_TIME }),
    stablingLength: railway.stablingAt(station),
    platforms: (railway.platforms.get(station) ?? []).map(({ platform, length }) => ({ platform, length })),
  };
}

/** Tells a day's trips and its drivers' duties. */
export function tellTimetable(railway: Railway, { date, diagrams, drivers }: Roster, agenda: Agenda): void {
  for (const trip of new Set(diagrams.flatMap(({ hops }) => hops.map((hop) => hop.trip)))) {
    agenda.tell('trip.set', {
      trip: railway.id(trip.number),
      date,
      number: String(trip.number),
      ...(trip.line ? { line: trip.line, seatsNeeded: seatsNeeded(trip) } : { empty: true }),
      ...(trip.continues && { continues: railway.id(trip.continues.number) }),
      calls: callsOf(railway, trip),
    });
  }
  for (const driver of drivers) agenda.tell('crew-duty.set', driverFields(railway, date, driver));
}

export function driverFields(railway: Railway, date: string, { id, hops }: Driver): Fields<'crew-duty.set'> {
  return { crewDuty: id, date, legs: legsOf(hops).map((leg) => legFields(railway, leg)) };
}

export function dutyFields(railway: Railway, date: string, diagram: Diagram): Fields<'duty.set'> {
  const legs = legsOf(diagram.hops).map((leg) => ({
    ...legFields(railway, leg),
    ...(leg.trip.front && { position: leg.trip.front === diagram ? 1 : 2 }),
  }));
  return { duty: diagram.id, date, unitType: diagram.type.name, legs };
}

function legFields(railway: Railway, { trip, from, to }: Leg): Fields<'duty.set'>['legs'][number] {
  return { trip: railway.id(trip.number), ...(to - from < trip.hops.length && { from, to }) };
}

export function unitFields(railway: Railway, { number, type, kmToService }: Unit): Fields<'unit.set'> {
  return { unit: railway.id(number), unitType: type.name, kmToService: Math.round(kmToService) };
}

/** Tells which way a unit faces as it starts on a hop. */
export function orientationFields(
  railway: Railway,
  date: string,
  unit: Unit,
  { trip, call }: Hop,
): Fields<'unit.oriented'> {
  return {
    unit: railway.id(unit.number),
    cab: 'AB'[unit.number % 2],
    trip: railway.id(trip.number),
    date,
    call,
  };
}

/** Tells where each unit stands, which duty it has, and its workshop appointment. */
export function tellAllocation(
  railway: Railway,
  { date, diagrams, duties, appointments }: Day,
  agenda: Agenda,
): void {
  for (const unit of railway.units) {
    agenda.tell('unit.set', { ...unitFields(railway, unit), station: railway.id(unit.station.code) });
  }
  for (const [index, { unit, hops }] of duties.entries()) {
    agenda.tell('duty.set', { ...dutyFields(railway, date, diagrams[index]), unit: railway.id(unit.number) });
    agenda.tell('unit.oriented', orientationFields(railway, date, unit, hops[0]));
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
export function seatsNeeded({ hops, load }: Trip): number {
  const seatsOn = (hop: Hop): number => hop.diagrams.reduce((sum, { type }) => sum + type.seats, 0);
  return Math.round(load * Math.min(...hops.map(seatsOn)));
}

export function callsOf(railway: Railway, { hops, platforms }: Trip): EventOf<'trip.set'>['calls'] {
  const [{ stage, departure }] = hops;
  const first = {
    station: railway.id(stage.path.from.code),
    departure: localTime(departure),
    platform: platforms[0],
  };
  const later = hops.map(({ stage, arrival }, index) => ({
    station: railway.id(stage.path.to.code),
    arrival: localTime(arrival),
    ...(index + 1 < hops.length && { departure: localTime(hops[index + 1].departure) }),
    platform: platforms[index + 1],
  }));
  return [first, ...later];
}
