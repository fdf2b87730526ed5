import { Refusal } from '../../domain/refusal.ts';
import { type Row, writeClock } from './row.ts';
import { type Stop, samePlace } from './stops.ts';
import type { Tables } from './tables.ts';
import type { Trip } from './trips.ts';

const MID_TRIP = '1';
const NOT_MID_TRIP = '2';

/** Jobs and events are free text. These are the words for being on a train without driving it. */
const NOT_DRIVING =
  /\b(collect|conduct|guard|attend|steward|host\b|ticket|fare|clean|cater|secur|passenger\b|rid(e|ing)\b|travel|cushion)/i;
const DRIVING = /\b(driv|operat|engineer|motor|machinist)/i;
const DEADHEAD = /dead.?head/i;

interface Stint {
  readonly trip: Trip;
  readonly from: number;
  readonly to: number;
}

export interface CrewDuty {
  readonly id: string;
  readonly legs: { trip: string; from?: number; to?: number; travels?: boolean }[];
}

export interface Runs {
  readonly crewDuties: CrewDuty[];
  /** For the trips that only a run puts in a block. */
  readonly blocks: Map<string, string>;
}

interface Day {
  readonly date: string;
  readonly services: ReadonlySet<string>;
  readonly trips: readonly Trip[];
  readonly otherTrips: ReadonlySet<string>;
  readonly stops: ReadonlyMap<string, Stop>;
}

interface Run {
  readonly service: string;
  readonly id: string;
  readonly stints: Stint[];
  employee?: string;
}

/** The drivers' work of a day, from the run events of TODS. */
export async function readRuns(tables: Tables, day: Day): Promise<Runs> {
  const trips = new Map(day.trips.map((trip) => [trip.id, trip]));
  const blocks = new Map<string, string>();
  const byId = new Map<string, Run[]>();
  const columns = ['service_id', 'run_id', 'start_location', 'start_time', 'end_location', 'end_time'];
  const where = ['service_id', (service: string) => day.services.has(service)] as const;
  await tables.read('run_events.txt', { columns, where, optional: true }, (row) => {
    const tripId = row.text('trip_id');
    if (!tripId || day.otherTrips.has(tripId) || tables.deletes('trips.txt', tripId)) return;
    const trip =
      trips.get(tripId) ??
      trips.get(`${tripId}@${writeClock(row.clock('start_time'))}`) ??
      row.refuse('trip_id', `a trip that runs on ${day.date}`);
    const block = row.optionalId('block_id');
    const known = trip.block ?? blocks.get(trip.id);
    if (block && known && block !== known)
      row.refuse('block_id', `${known}, as elsewhere for trip ${tripId}`);
    if (block && !known) blocks.set(trip.id, block);
    if (!drives(row, trip)) return;

    const from = callOf(row, 'start', trip, day.stops, 0);
    const to = callOf(row, 'end', trip, day.stops, from + 1);
    const [service, id] = [row.id('service_id'), row.id('run_id')];
    const namesakes = byId.get(id) ?? [];
    const run = namesakes.find((run) => run.service === service);
    if (run) run.stints.push({ trip, from, to });
    else byId.set(id, [...namesakes, { service, id, stints: [{ trip, from, to }] }]);
  });
  await readEmployees(tables, day.date, byId);

  const byDriver = Map.groupBy([...byId.values()].flat(), (run) => run.employee ?? run);
  const nameOf = ({ service, id }: Run): string => (byId.get(id)?.length === 1 ? id : `${service}/${id}`);
  const crewDuties = [...byDriver.values()].map((runs) => ({
    id: runs.map(nameOf).sort().join('+').slice(0, 256),
    legs: legsOf(runs.flatMap((run) => run.stints)),
  }));
  return { crewDuties, blocks };
}

function drives(row: Row, trip: Trip): boolean {
  const [job, event] = [row.text('job_type'), row.text('event_type')];
  // To deadhead on a train in service is to ride on it.
  if (DEADHEAD.test(event) && !trip.empty) return false;
  return [job, event].every((words) => DRIVING.test(words) || !NOT_DRIVING.test(words));
}

/** The call at which an event starts or ends: of the visits to its location, the nearest to its time. */
function callOf(row: Row, side: 'start' | 'end', trip: Trip, stops: Day['stops'], first: number): number {
  const last = trip.calls.length - (side === 'start' ? 2 : 1);
  const usual = side === 'start' ? 0 : last;
  const midTrip = row.text(`${side}_mid_trip`);
  if (!['', '0', MID_TRIP, NOT_MID_TRIP].includes(midTrip)) row.refuse(`${side}_mid_trip`, '0, 1 or 2');
  if (midTrip === NOT_MID_TRIP) return usual;

  const station = stops.get(row.text(`${side}_location`))?.station;
  const time = row.clock(`${side}_time`);
  const distance = (call: number): number => Math.abs(trip.calls[call].departure - time);
  const [nearest] = [...trip.calls.keys()]
    .filter((call) => call >= first && call <= last && trip.calls[call].station === station)
    .sort((a, b) => distance(a) - distance(b));
  if (nearest !== undefined) return nearest;
  return midTrip === MID_TRIP ? row.refuse(`${side}_location`, `a stop of trip ${trip.id}`) : usual;
}

async function readEmployees(tables: Tables, date: string, byId: ReadonlyMap<string, Run[]>): Promise<void> {
  const columns = ['date', 'run_id', 'employee_id'];
  await tables.read('employee_run_dates.txt', { columns, optional: true }, (row) => {
    if (row.date('date') !== date) return;
    const service = row.text('service_id');
    const runs = byId.get(row.id('run_id'))?.filter((run) => !service || run.service === service) ?? [];
    if (runs.length > 1) throw new Refusal(`service_id is missing, and several services have this run`);
    for (const run of runs) run.employee ??= row.id('employee_id');
  });
}

/** A run need not list how its driver gets from one place to the next. */
function legsOf(stints: Stint[]): CrewDuty['legs'] {
  stints.sort((a, b) => a.trip.calls[a.from].departure - b.trip.calls[b.from].departure);
  return stints.map(({ trip, from, to }, index) => {
    const before = stints[index - 1];
    const moves = before && !samePlace(before.trip.calls[before.to].station, trip.calls[from].station);
    return {
      trip: trip.id,
      from: from || undefined,
      to: to < trip.calls.length - 1 ? to : undefined,
      travels: moves || undefined,
    };
  });
}
