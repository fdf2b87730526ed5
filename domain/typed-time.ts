import { Temporal } from 'temporal-polyfill';
import { Refusal } from './refusal.ts';
import type { Seconds } from './time.ts';

const CLOCK = /^(\d{1,2})(?:[:.,hu ]?(\d{2}))?$/i;
const DATE_CLOCK_SECONDS = /^(?:(\d{4})[-/](\d\d?)[-/](\d\d?)[t ]+)?(.+?)(?:(?<=:\d\d):([0-5]\d))?$/i;

/** A `+` that was not escaped in a query string arrives as a space. */
const LOST_PLUS = /(?<=:\d\d(?:\.\d+)?) (?=\d\d:?\d\d$)/;

/** Reads `8:05`, `0805`, `8.05` or `8`, up to `24:00`. */
export function readClock(text: string): { hour: number; minute: number } | undefined {
  const [, hours, minutes = '0'] = CLOCK.exec(text.trim()) ?? [];
  const [hour, minute] = [Number(hours), Number(minutes)];
  return minute < 60 && hour * 60 + minute <= 24 * 60 ? { hour, minute } : undefined;
}

/**
 * Reads a past time as people type it. With no offset it is in the zone. With no date it is on `date`, or else the
 * last such time up to `latest`.
 */
export function readMoment(text: string, timeZone: string, latest: Seconds, date?: string): Seconds {
  const exact = attempt(() => Temporal.Instant.from(text.trim().replace(LOST_PLUS, '+')));
  if (exact) return exact.epochMilliseconds / 1000;

  const [, year, month, day, typed = '', seconds = 0] = DATE_CLOCK_SECONDS.exec(text.trim()) ?? [];
  const given = year ? `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}` : date;
  const clock = readClock(typed);
  const now = zoned(latest, timeZone).toPlainDateTime();
  const midnight = given ? attempt(() => Temporal.PlainDateTime.from(given)) : now.withPlainTime();
  if (!clock || !midnight)
    throw new Refusal('the time must be such as 08:30, "2027-01-04 08:30" or 2027-01-04T08:30:00+01:00');
  const sameDay = midnight.add({ hours: clock.hour, minutes: clock.minute, seconds: Number(seconds) });
  const isAhead = !given && Temporal.PlainDateTime.compare(sameDay, now) > 0;
  const reading = isAhead ? sameDay.subtract({ days: 1 }) : sameDay;
  const time = attempt(() => reading.toZonedDateTime(timeZone, { disambiguation: 'reject' }));
  if (!time) throw new Refusal(`the clocks of ${timeZone} skip or repeat ${reading}: add its UTC offset`);
  return time.epochMilliseconds / 1000;
}

export function startOfDay(date: string, timeZone: string): Seconds {
  return Temporal.PlainDate.from(date).toZonedDateTime(timeZone).epochMilliseconds / 1000;
}

export function zoned(seconds: Seconds, timeZone: string): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(Math.round(seconds * 1000)).toZonedDateTimeISO(timeZone);
}

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
