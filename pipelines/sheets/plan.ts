import type { Event } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { readDuties, withDuties } from './duties.ts';
import { Faults } from './faults.ts';
import { readAppointments, readUnits, readUnitTypes } from './fleet.ts';
import { Clocks } from './moments.ts';
import { readSections, readStations } from './network.ts';
import { sheetFilesIn } from './paths.ts';
import { Surroundings } from './surroundings.ts';
import { Tables } from './tables.ts';
import { readTrips, tripOn } from './trips.ts';

export interface SheetOptions {
  readonly timeZone?: string;
  /** The path of the GTFS feed that the sheets add to. */
  readonly feed?: string;
  /** Plan events from elsewhere, to which the sheets may refer. */
  readonly known?: readonly Event[];
}

export interface Sheets {
  /** Stations, sections, unit types, units and appointments. */
  readonly standing: readonly Event[];
  /** The days that trips and duties name, in order. */
  readonly dates: readonly string[];
  /** Whether there are trips or duties with no date. */
  readonly daily: boolean;
  /** The columns, rows and tabs that were left out. */
  readonly notes: readonly string[];
  /** The feed's events of a day, if any, with the sheets worked in. Those that stay as they were are the same objects. */
  day(date: string, feed?: readonly Event[]): Event[];
}

/** Reads files and folders as one plan. Here and in `day`, any fault throws a {@link Refusal} that lists them all. */
export async function openSheets(
  paths: readonly string[],
  { timeZone, feed, known = [] }: SheetOptions = {},
): Promise<Sheets> {
  const files = await sheetFilesIn(paths);
  if (files.length === 0) throw new Refusal(`${paths.join(', ')}: there is no CSV or xlsx file in it`);
  const tables = await Tables.read(files);
  const around = new Surroundings();
  if (feed) await around.addFeed(feed);
  for (const event of known) around.addEvent(event);
  const clocks = new Clocks(timeZone);

  const faults = new Faults();
  const stations = readStations(tables.rows('stations'), around, faults);
  const unitTypes = readUnitTypes(tables, around, faults);
  // A fault in a definition would come back in every row that refers to it.
  faults.settle();
  const trips = readTrips(tables, around, faults);
  const sections = readSections(tables.rows('sections'), around, faults);
  const units = readUnits(tables.rows('units'), around, faults);
  const appointments = readAppointments(tables.rows('appointments'), around, clocks, faults);
  faults.settle();
  const duties = readDuties(tables.rows('duties', 'duties with times'), around, faults);
  faults.settle();

  const days = new Set([...trips, ...duties].map(({ fields }) => fields.date as string | undefined));
  const stationsById = new Map(stations.map((event) => [event.station, event]));
  const unitIds = new Set(units.map(({ unit }) => unit));
  const elsewhere = known.filter((event) => event.type === 'trip.set');
  return {
    standing: [...stations, ...sections, ...unitTypes, ...units, ...appointments],
    dates: [...days].filter((date) => date !== undefined).sort(),
    daily: days.has(undefined),
    notes: tables.notes,
    day(date, planned = []) {
      const faults = new Faults();
      const events = planned
        .filter((event) => event.type !== 'unit.set' || !unitIds.has(event.unit))
        .map((event) => {
          const own = event.type === 'station.set' && stationsById.get(event.station);
          return own ? { ...event, ...own } : event;
        });
      const ids = new Set(planned.flatMap((event) => (event.type === 'trip.set' ? event.trip : [])));
      const today = trips.filter(({ fields }) => (fields.date ?? date) === date);
      faults.each(today, (trip) => {
        const id = String(trip.fields.trip);
        if (ids.has(id)) throw new Refusal(`the plan or another sheet has a trip ${id} on ${date} already`);
        ids.add(id);
        const event = tripOn(date, trip, clocks, faults);
        if (event) events.push(event);
      });
      faults.settle();
      const whole = withDuties(events, elsewhere, date, duties, around, faults);
      faults.settle();
      return whole;
    },
  };
}
