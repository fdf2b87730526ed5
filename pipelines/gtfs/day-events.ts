import { setImmediate } from 'node:timers/promises';
import type { Event, EventOf } from '../../domain/events/schemas.ts';
import { type Seconds, toIso, zoneOffsets } from '../../domain/time.ts';
import type { Circulation, Duty } from './duties.ts';
import type { CrewDuty } from './runs.ts';
import type { Station } from './stops.ts';
import type { Call, Trip } from './trips.ts';

/** A plan counts as known before everything else. */
const STAMP = { at: '1970-01-01T00:00:00Z', source: 'gtfs' };
/** With fewer turns than this, a feed's blocks only name its through trains, and are no day's work. */
const LEAST_TURNS_PER_TRIP = 0.1;
const TRIPS_BETWEEN_PAUSES = 1000;

export interface ServiceDay {
  readonly date: string;
  readonly start: Seconds;
  readonly timeZone: string;
}

/** What TODS adds. */
interface Rosters {
  /** By block. */
  readonly vehicles: ReadonlyMap<string, string>;
  readonly crewDuties: readonly CrewDuty[];
}

/** Stations, then trips, then duties with their units, then crew duties. */
export async function dayEvents(
  day: ServiceDay,
  stations: Iterable<Station>,
  trips: readonly Trip[],
  { duties, emptyRuns, continues }: Circulation,
  { vehicles, crewDuties }: Rosters,
): Promise<Event[]> {
  const { date } = day;
  const events: Event[] = [];
  for (const { id, name, position } of stations) {
    events.push({ type: 'station.set', ...STAMP, station: id, name, ...position });
  }
  const writeCall = callWriter(day);
  for (const trip of [...trips, ...emptyRuns]) {
    events.push({
      type: 'trip.set',
      ...STAMP,
      trip: trip.id,
      date,
      number: trip.number,
      line: trip.lineName,
      empty: trip.empty,
      continues: continues.get(trip),
      calls: trip.calls.map(writeCall),
    });
    if (events.length % TRIPS_BETWEEN_PAUSES === 0) await setImmediate();
  }
  const through = new Set([...continues.keys()].map((trip) => trip.id));
  const turns = ({ legs }: Duty): number => legs.slice(1).filter((leg) => !through.has(leg.trip)).length;
  const circulates =
    duties.reduce((sum, duty) => sum + turns(duty), 0) >= LEAST_TURNS_PER_TRIP * trips.length;
  const listedEmpty = new Set(trips.filter((trip) => trip.empty).map((trip) => trip.id));
  for (const duty of duties) {
    const { id, block, legs } = duty;
    const standIn = turns(duty) === 0 && (block === undefined || !circulates);
    const unit = id === block ? vehicles.get(block) : undefined;
    if (unit !== undefined) events.push({ type: 'unit.set', ...STAMP, unit });
    // Without its runs from and to the depot, a block does not say how its vehicle gets to its start.
    const travels =
      unit !== undefined && ![legs[0], legs[legs.length - 1]].every(({ trip }) => listedEmpty.has(trip));
    events.push({
      type: 'duty.set',
      ...STAMP,
      duty: id,
      date,
      unit,
      standIn: standIn || undefined,
      legs: travels ? [{ ...legs[0], travels }, ...legs.slice(1)] : legs,
    });
  }
  for (const { id, legs } of crewDuties)
    events.push({ type: 'crew-duty.set', ...STAMP, crewDuty: id, date, legs });
  return events;
}

function callWriter({ start, timeZone }: ServiceDay): (call: Call) => EventOf<'trip.set'>['calls'][number] {
  const offsetAt = zoneOffsets(timeZone);
  const written = new Map<Seconds, string>();
  const write = (clock: Seconds): string => {
    let time = written.get(clock);
    if (time === undefined) {
      time = toIso(start + clock, offsetAt(start + clock));
      written.set(clock, time);
    }
    return time;
  };
  return ({ station, arrival, departure, platform, pass }) => ({
    station: station.id,
    arrival: write(arrival),
    departure: write(departure),
    platform,
    pass: pass || undefined,
  });
}
