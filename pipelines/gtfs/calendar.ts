import { Temporal } from 'temporal-polyfill';
import { Refusal } from '../../domain/refusal.ts';
import { HOUR, type Seconds } from '../../domain/time.ts';
import type { Query } from './layout.ts';
import type { Tables } from './tables.ts';

const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const WEEKS: Query = { columns: ['service_id', ...WEEKDAYS, 'start_date', 'end_date'], optional: true };
const EXCEPTIONS: Query = { columns: ['service_id', 'date', 'exception_type'], optional: true };

/** GTFS times count from noon minus 12 hours, which is not midnight on the days when clocks change. */
export function dayStart(date: string, timeZone: string): Seconds {
  const noon = Temporal.PlainDate.from(date).toZonedDateTime({ timeZone, plainTime: '12:00' });
  return noon.epochMilliseconds / 1000 - 12 * HOUR;
}

/** All agencies of a feed must share one time zone, so the first one's counts. */
export async function readTimeZone(tables: Tables): Promise<string> {
  let timeZone: string | undefined;
  await tables.read('agency.txt', { columns: ['agency_timezone'] }, (row) => {
    timeZone ??= row.label('agency_timezone');
  });
  if (!timeZone) throw new Refusal(tables.faults[0] ?? 'agency.txt: agency_timezone is missing');
  try {
    return Temporal.Instant.fromEpochMilliseconds(0).toZonedDateTimeISO(timeZone).timeZoneId;
  } catch {
    throw new Refusal(
      `agency.txt: agency_timezone must be a zone such as Europe/Amsterdam (found "${timeZone}")`,
    );
  }
}

/** The first and last date on which anything may run. */
export async function readPeriod(tables: Tables): Promise<{ firstDate: string; lastDate: string }> {
  const dates = new Set<string>();
  await tables.read('calendar.txt', WEEKS, (row) => {
    if (WEEKDAYS.some((day) => row.text(day) !== '0'))
      dates.add(row.date('start_date')).add(row.date('end_date'));
  });
  const seen = new Set<string>();
  const where = ['date', (written: string) => !seen.has(written)] as const;
  await tables.read('calendar_dates.txt', { ...EXCEPTIONS, where }, (row) => {
    if (row.count('exception_type') !== 1) return;
    dates.add(row.date('date'));
    seen.add(row.text('date'));
  });
  const sorted = [...dates].sort();
  if (sorted.length > 0) return { firstDate: sorted[0], lastDate: sorted[sorted.length - 1] };
  throw new Refusal(tables.faults[0] ?? 'neither calendar.txt nor calendar_dates.txt gives a day of service');
}

/** The ids of the services that run on a date. */
export async function readServices(tables: Tables, date: string): Promise<Set<string>> {
  const services = new Set<string>();
  const weekday = WEEKDAYS[Temporal.PlainDate.from(date).dayOfWeek - 1];
  await tables.read('calendar.txt', WEEKS, (row) => {
    if (row.count(weekday) > 0 && row.date('start_date') <= date && date <= row.date('end_date')) {
      services.add(row.id('service_id'));
    }
  });

  const otherDays = new Set<string>();
  const where = ['date', (written: string) => !otherDays.has(written)] as const;
  await tables.read('calendar_dates.txt', { ...EXCEPTIONS, where }, (row) => {
    if (row.date('date') !== date) otherDays.add(row.text('date'));
    else if (row.count('exception_type') === 1) services.add(row.id('service_id'));
    else if (row.count('exception_type') === 2) services.delete(row.id('service_id'));
    else row.refuse('exception_type', '1 or 2');
  });
  return services;
}
