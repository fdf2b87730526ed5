import { MAX_CALLS } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { DAY, type Seconds } from '../../domain/time.ts';
import type { Query } from './layout.ts';
import { type Row, writeClock } from './row.ts';
import { metresApart, type Stop } from './stops.ts';
import type { Tables } from './tables.ts';
import type { Call, Trip, TripHeading } from './trips.ts';

const FILE = 'stop_times.txt';
const NOT_SERVED = 1;

/** A call as it is read. A blank time is NaN until it is filled in. */
type StopTime = { -readonly [Field in keyof Call]: Call[Field] } & Pick<Row, 'file' | 'line'>;

/** Gives the trips their calls. A bad row costs its whole trip, which might otherwise end at a wrong place. */
export async function readCalls(
  tables: Tables,
  headings: ReadonlyMap<string, TripHeading>,
  stops: ReadonlyMap<string, Stop>,
  services: ReadonlySet<string>,
): Promise<Trip[]> {
  const byTrip = new Map([...headings.keys()].map((id): [string, StopTime[]] => [id, []]));
  const spoilt = new Set<string>();
  // A trip's rows come together, and comparing an id costs less than hashing it.
  let last: { id?: string; calls?: StopTime[] } = {};
  const callsOf = (id: string): StopTime[] | undefined => {
    if (id !== last.id) last = { id, calls: byTrip.get(id) };
    return last.calls;
  };
  const where = ['trip_id', (id: string) => callsOf(id) !== undefined] as const;

  const columns = ['trip_id', 'stop_id', 'stop_sequence', 'arrival_time'];
  await tables.read(FILE, { columns, where }, (row) => {
    const id = row.text('trip_id');
    if (tables.deletes('stops.txt', row.text('stop_id'))) return;
    try {
      callsOf(id)?.push(stopTime(row, stops));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      spoilt.add(id);
      throw new Refusal(`${error.message}, so trip ${id} is left out`);
    }
  });

  // Belgium's own file, which gives each call its platform by service.
  const overrides: Query = {
    columns: ['trip_id', 'stop_sequence', 'service_id', 'stop_id'],
    where: ['service_id', (service) => services.has(service)],
    optional: true,
  };
  await tables.read('stop_time_overrides.txt', overrides, (row) => {
    const calls = callsOf(row.text('trip_id'));
    if (!calls) return;
    const sequence = row.count('stop_sequence');
    const call = calls.find((call) => call.sequence === sequence);
    const stop = stops.get(row.text('stop_id'));
    if (call && stop?.station === call.station) call.platform = stop.platform;
  });

  return [...headings.values()].flatMap((heading) => {
    const calls = byTrip.get(heading.id)?.sort((a, b) => a.sequence - b.sequence) ?? [];
    if (spoilt.has(heading.id)) return [];
    const leaveOut = (file: string, line: number, cause: string): [] => {
      tables.fault(file, line, `${cause}, so trip ${heading.id} is left out`);
      return [];
    };
    if (calls.length < 2 || calls.length > MAX_CALLS) {
      return leaveOut(
        heading.file,
        heading.line,
        `a trip needs 2 to ${MAX_CALLS} stop times (found ${calls.length})`,
      );
    }
    const fault = settleTimes(calls);
    return fault ? leaveOut(fault.call.file, fault.call.line, fault.cause) : { ...heading, calls };
  });
}

function stopTime(row: Row, stops: ReadonlyMap<string, Stop>): StopTime {
  const { stop, station, platform } = stops.get(row.text('stop_id')) ?? row.refuse('stop_id', 'in stops.txt');
  const arrival = row.optionalClock('arrival_time');
  const departure = row.optionalClock('departure_time');
  return {
    stop,
    station,
    platform,
    sequence: row.has('stop_sequence') ? row.count('stop_sequence') : row.line,
    arrival: arrival ?? departure ?? Number.NaN,
    departure: departure ?? arrival ?? Number.NaN,
    pass: Number(row.text('pickup_type')) === NOT_SERVED && Number(row.text('drop_off_type')) === NOT_SERVED,
    file: row.file,
    line: row.line,
  };
}

/** Fills in blank times and carries the clock past midnight, or says why the calls make no trip. */
function settleTimes(calls: StopTime[]): { call: StopTime; cause: string } | undefined {
  for (const end of [calls[0], calls[calls.length - 1]]) {
    if (Number.isNaN(end.arrival)) return { call: end, cause: 'the first and last stop need a time' };
    end.pass = false;
  }
  let clock: Seconds = 0;
  let lastTimed = 0;
  for (const [index, call] of calls.entries()) {
    const { sequence } = call;
    if (sequence === calls[index - 1]?.sequence)
      return { call, cause: `stop_sequence ${sequence} comes twice` };
    if (Number.isNaN(call.arrival)) continue;
    for (const moment of ['arrival', 'departure'] as const) {
      // Against the specification, some feeds write 00:05 after 23:55.
      if (call[moment] < clock - DAY / 2) call[moment] += DAY;
      if (call[moment] < clock) {
        return { call, cause: `time runs back from ${writeClock(clock)} to ${writeClock(call[moment])}` };
      }
      clock = call[moment];
    }
    if (index > lastTimed + 1) interpolate(calls.slice(lastTimed, index + 1));
    lastTimed = index;
  }
  return undefined;
}

/** Shares the time between the first and last call over the hops by their length, else evenly. */
function interpolate(calls: StopTime[]): void {
  const metres = calls.slice(1).map((call, index) => metresApart(calls[index].station, call.station) ?? 0);
  const shares = metres.includes(0) ? metres.map(() => 1) : metres;
  const whole = shares.reduce((sum, share) => sum + share);
  const start = calls[0].departure;
  const duration = calls[calls.length - 1].arrival - start;
  let covered = 0;
  for (const [index, call] of calls.slice(1, -1).entries()) {
    covered += shares[index];
    call.arrival = start + Math.round((duration * covered) / whole);
    call.departure = call.arrival;
  }
}
