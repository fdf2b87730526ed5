import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { onTestFinished } from 'vitest';
import { parseEvent } from '../../domain/events/parse.ts';
import type { EventOf, EventType } from '../../domain/events/schemas.ts';
import { type GtfsOptions, openGtfs } from '../../pipelines/gtfs/plan.ts';

export const MONDAY = '2027-01-04';

export type Files = Record<string, string | Uint8Array | undefined>;

/** A, B, C and D lie on a line northwards, about 11, 11 and 33 km apart. E is east of C, and A2 beside A. */
const STOPS = `stop_id,stop_name,stop_lat,stop_lon,parent_station,platform_code
A,Aston,52.0,5.0,,
A2,Aston Road,52.002,5.0,,
B,Burton,52.1,5.0,,
B1,Burton,52.1,5.0,B,1
B2,Burton,52.1,5.0,B,2
C,Carlton,52.2,5.0,,
D,Dalton,52.5,5.0,,
E,Easton,52.2,5.2,,
`;

/**
 * The files of a feed with these trips, each like `T1: A 08:00, B 08:10-08:12, C, D 08:40`.
 * `block=`, `route=`, `service=` and `number=` may follow the id. Stop sequences are 10, 20 and so on.
 */
export function feedFiles(trips: string[], files: Files = {}): Files {
  const tripRows = ['trip_id,route_id,service_id,block_id,trip_short_name'];
  const callRows = ['trip_id,arrival_time,departure_time,stop_id,stop_sequence,pickup_type,drop_off_type'];
  for (const trip of trips) {
    const [heading, calls] = trip.split(': ');
    const [id, ...settings] = heading.split(' ');
    const set = Object.fromEntries(settings.map((setting) => setting.split('=')));
    tripRows.push([id, set.route ?? 'R', set.service ?? 'daily', set.block, set.number].join());
    for (const [index, call] of calls.split(', ').entries()) {
      const [stop, times, pass] = call.split(' ');
      const [arrival = '', departure = arrival] = times?.split('-').map((time) => `${time}:00`) ?? [];
      callRows.push([id, arrival, departure, stop, 10 * (index + 1), pass ? '1,1' : '0,0'].join());
    }
  }
  return {
    'agency.txt': 'agency_name,agency_timezone\nRailway,Europe/Amsterdam\n',
    'routes.txt': 'route_id,route_short_name,route_type\nR,IC,2\nbus,Bus,3\n',
    'stops.txt': STOPS,
    'calendar.txt': `service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date
daily,1,1,1,1,1,1,1,20270101,20271231
weekday,1,1,1,1,1,0,0,20270101,20271231
`,
    'trips.txt': `${tripRows.join('\n')}\n`,
    'stop_times.txt': `${callRows.join('\n')}\n`,
    ...files,
  };
}

export function writeFolder(files: Files) {
  const folder = mkdtempSync(join(tmpdir(), 'omloop-gtfs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    if (content !== undefined) writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function zipOf(files: Files) {
  const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content ?? '')]);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}

export const writeZip = (zip: Uint8Array) => join(writeFolder({ 'gtfs.zip': zip }), 'gtfs.zip');

/** Reads a day, checks each event against its schema, and gives trips and duties as short text. */
export async function readDay(feed: Files | string, date = MONDAY, options?: GtfsOptions) {
  const plan = await openGtfs(typeof feed === 'string' ? feed : writeFolder(feed), options);
  const day = await plan.day(date);
  day.events.forEach(parseEvent);
  const all = <Type extends EventType>(type: Type) =>
    day.events.filter((event): event is EventOf<Type> => event.type === type);
  const legText = ({ trip, from, to }: EventOf<'duty.set'>['legs'][number]) =>
    (from ?? to) == null ? trip : `${trip}[${from ?? ''}..${to ?? ''}]`;
  return {
    ...day,
    all,
    trips: Object.fromEntries(all('trip.set').map((trip) => [trip.trip, trip])),
    times: Object.fromEntries(
      all('trip.set').map(({ trip, calls }) => [
        trip,
        calls.map((call) => `${call.station} ${call.departure?.slice(11, 16)}`).join(', '),
      ]),
    ),
    duties: Object.fromEntries(all('duty.set').map(({ duty, legs }) => [duty, legs.map(legText).join(' ')])),
  };
}
