import { setImmediate } from 'node:timers/promises';
import type { Event, EventOf } from '../../domain/events/schemas.ts';
import { type Seconds, toIso, zoneOffsets } from '../../domain/time.ts';
import type { Circulation, Duty } from './duties.ts';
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

/** Stations, then trips, then duties. */
export async function dayEvents(
  day: ServiceDay,
  stations: Iterable<Station>,
  trips: readonly Trip[],
  { duties, emptyRuns, continues }: Circulation,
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
  for (const duty of duties) {
    const { id, block, legs } = duty;
    const standIn = turns(duty) === 0 && (block === undefined || !circulates);
    events.push({ type: 'duty.set', ...STAMP, duty: id, date, standIn: standIn || undefined, legs });
  }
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
