import { type Seconds, toIso, zoneOffsets } from '../../domain/time.ts';
import { dayStart } from '../gtfs/calendar.ts';

export const TIME_ZONE = 'Europe/Amsterdam';

/** As in GTFS, so that a timetable keeps its clock times on the days when clocks change. */
export function midnightOf(date: string): Seconds {
  return dayStart(date, TIME_ZONE);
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
