import { Temporal } from 'temporal-polyfill';
import { HOUR, type Seconds, toIso, zoneOffsets } from '../../domain/time.ts';

export const TIME_ZONE = 'Europe/Amsterdam';

/** Noon minus 12 hours, so that a timetable keeps its clock times on the days when clocks change. */
export function midnightOf(date: string): Seconds {
  const noon = Temporal.PlainDate.from(date).toZonedDateTime({ timeZone: TIME_ZONE, plainTime: '12:00' });
  return noon.epochMilliseconds / 1000 - 12 * HOUR;
}

const offsetAt = zoneOffsets(TIME_ZONE);
const written = new Map<Seconds, string>();

/** Writes a time in Dutch local time. Many events share one, so recent ones are kept. */
export function localTime(time: Seconds): string {
  let text = written.get(time);
  if (text === undefined) {
    if (written.size > 2000) written.clear();
    text = toIso(time, offsetAt(time));
    written.set(time, text);
  }
  return text;
}
