import { setImmediate } from 'node:timers/promises';
import type { Event } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import { type FeedFiles, withFeedFiles } from './archive.ts';
import { dayStart, readPeriod, readServices, readTimeZone } from './calendar.ts';
import { dayEvents, type ServiceDay } from './day-events.ts';
import { circulate } from './duties.ts';
import { expandFrequencies } from './frequencies.ts';
import { type RealtimeKeys, realtimeKeys } from './keys.ts';
import { inRunningOrder, readLinks } from './links.ts';
import { readDate } from './row.ts';
import { readRuns } from './runs.ts';
import { readCalls } from './stop-times.ts';
import { readStops, type Station } from './stops.ts';
import { Tables } from './tables.ts';
import { type RouteTypes, readTrips } from './trips.ts';
import { readAssignments } from './vehicles.ts';

export type { RealtimeKeys, RouteTypes };

export interface GtfsOptions {
  /** `rail` unless given. */
  readonly routeTypes?: RouteTypes;
  /** Counts unzipped bytes, from 0 for each day that is read. */
  readonly onProgress?: (doneBytes: number, totalBytes: number) => void;
}

export interface GtfsPlan {
  readonly timeZone: string;
  readonly firstDate: string;
  readonly lastDate: string;
  /** Reads the files again, and keeps nothing of other days. */
  day(date: string): Promise<GtfsDay>;
}

export interface GtfsDay {
  readonly events: Event[];
  /** The rows and trips that were left out, each with its file, line and cause. */
  readonly faults: string[];
  /** Noon minus 12 hours. */
  readonly start: Seconds;
  readonly keys: RealtimeKeys;
}

/** The files that progress is counted on. */
const DAY_FILES =
  /^(calendar(_dates)?|routes|trips|stops|stop_times|stop_time_overrides|frequencies|transfers|vehicles|vehicle_assignments|run_events|employee_run_dates)(_supplement)?\.txt$/;

/** Opens a GTFS zip or folder. Here and in `day`, a feed that cannot be used throws a {@link Refusal}. */
export function openGtfs(path: string, options: GtfsOptions = {}): Promise<GtfsPlan> {
  return withFeedFiles(path, async (files) => {
    const timeZone = await readTimeZone(new Tables(files));
    return {
      timeZone,
      ...(await readPeriod(new Tables(files))),
      day: (date: string) => readGtfsDay(path, date, options),
    };
  });
}

/** One day of a feed, without the pass over its whole calendar that {@link openGtfs} makes. */
export async function readGtfsDay(
  path: string,
  date: string,
  options: GtfsOptions = {},
): Promise<GtfsDay & { readonly timeZone: string }> {
  if (readDate(date) !== date) throw new Refusal(`the date must be like 2027-01-04 (found "${date}")`);
  return withFeedFiles(path, async (files) => {
    const timeZone = await readTimeZone(new Tables(files));
    return {
      timeZone,
      ...(await readDay(files, { date, timeZone, start: dayStart(date, timeZone) }, options)),
    };
  });
}

async function readDay(files: FeedFiles, day: ServiceDay, options: GtfsOptions): Promise<GtfsDay> {
  const totalBytes = [...files].reduce(
    (sum, [name, file]) => sum + (DAY_FILES.test(name) ? file.bytes : 0),
    0,
  );
  let doneBytes = 0;
  const tables = new Tables(files, (bytes) => {
    doneBytes += bytes;
    options.onProgress?.(doneBytes, totalBytes);
  });

  const services = await readServices(tables, day.date);
  const listed = await readTrips(tables, services, options.routeTypes ?? 'rail');
  const stops = await readStops(tables);
  const patterns = await readCalls(tables, listed.headings, stops, services);
  const expanded = (await expandFrequencies(tables, patterns)).sort(inRunningOrder);
  const { date } = day;
  const { blocks, crewDuties } = await readRuns(tables, {
    ...listed,
    date,
    services,
    stops,
    trips: expanded,
  });
  const trips = expanded.map((trip) =>
    blocks.has(trip.id) ? { ...trip, block: blocks.get(trip.id) } : trip,
  );
  const vehicles = await readAssignments(tables, date, services);
  const circulation = circulate(trips, await readLinks(tables, trips));
  await setImmediate();

  const stations = new Set<Station>();
  for (const trip of patterns) for (const call of trip.calls) stations.add(call.station);
  const garbled = [...stations].find((station) => station.name?.includes('\uFFFD'));
  if (garbled) tables.fault('stops.txt', garbled.line, 'the file is not UTF-8, so names have lost letters');

  const events = await dayEvents(day, stations, trips, circulation, { vehicles, crewDuties });
  return {
    events,
    faults: tables.faults,
    start: day.start,
    keys: realtimeKeys(day.start, trips, stops, stations, listed),
  };
}
