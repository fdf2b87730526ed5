import { Temporal } from 'temporal-polyfill';

/** A point in time as seconds since 1970, or a duration. */
export type Seconds = number;

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;

/** Events come in order of time, and an actual's time is mostly its stamp. */
let lastTime = '';
let lastSeconds = 0;

/** Reads a validated ISO 8601 time. */
export function toSeconds(time: string): Seconds {
  if (time !== lastTime) {
    lastTime = time;
    const seconds = Date.parse(time) / 1000;
    // A whole number made this way is kept inside the objects that hold it, and not beside each.
    lastSeconds = seconds === (seconds | 0) ? seconds | 0 : seconds;
  }
  return lastSeconds;
}

/** The UTC offset in which a validated ISO 8601 time is written. */
export function writtenOffset(time: string): Seconds {
  if (time.endsWith('Z')) return 0;
  const size = Number(time.slice(-5, -3)) * HOUR + Number(time.slice(-2)) * MINUTE;
  return time.at(-6) === '-' ? -size : size;
}

/** `Date` is slow to write, and most times are on one day. */
const lastWritten = { day: Number.NaN, date: '' };

/** Writes `2027-01-04T08:35:00+01:00`, with milliseconds only where there are some. */
export function toIso(time: Seconds, offset: Seconds = 0): string {
  const milliseconds = Math.round((time + offset) * 1000);
  const day = Math.floor(milliseconds / (DAY * 1000));
  if (day !== lastWritten.day)
    Object.assign(lastWritten, { day, date: new Date(milliseconds).toISOString().slice(0, -13) });
  const ofDay = milliseconds / 1000 - day * DAY;
  const fraction = (milliseconds - day * DAY * 1000) % 1000;
  const clock = `${hoursAndMinutes(ofDay)}:${twoDigits(ofDay % MINUTE)}${fraction > 0 ? `.${String(fraction).padStart(3, '0')}` : ''}`;
  const zone = offset === 0 ? 'Z' : `${offset < 0 ? '-' : '+'}${hoursAndMinutes(Math.abs(offset))}`;
  return lastWritten.date + clock + zone;
}

export function twoDigits(value: number): string {
  return value < 10 ? `0${Math.floor(value)}` : String(Math.floor(value));
}

/** `08:35`, for under a day. */
export function hoursAndMinutes(duration: Seconds): string {
  return `${twoDigits(duration / HOUR)}:${twoDigits((duration % HOUR) / MINUTE)}`;
}

/** The UTC offset of a time zone at any time. Clocks change on quarter hours, so each is looked up once. */
export function zoneOffsets(timeZone: string): (time: Seconds) => Seconds {
  const known = new Map<number, Seconds>();
  return (time) => {
    const quarter = Math.floor(time / 900);
    let offset = known.get(quarter);
    if (offset === undefined) {
      const instant = Temporal.Instant.fromEpochMilliseconds(quarter * 900_000);
      offset = Math.round(instant.toZonedDateTimeISO(timeZone).offsetNanoseconds / 6e10) * MINUTE;
      if (known.size > 10_000) known.clear();
      known.set(quarter, offset);
    }
    return offset;
  };
}

/** The service day that is a number of days after (or before) another. */
export function addDays(date: string, days: number): string {
  return toIso(toSeconds(date) + days * DAY).slice(0, 10);
}
