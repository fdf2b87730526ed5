// How a report's figures and doubts are said, on the page and in a terminal.

import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import type { DayReport } from './report.ts';
import { settled, type Totals } from './totals.ts';

export const UNKNOWN = '–';

export const whole = (number: number): string => number.toLocaleString('en');

/** Rounded down, so that only all is 100%. */
export function share(part: number, all: number): string {
  return all === 0 ? UNKNOWN : `${(Math.floor((1000 * part) / all) / 10).toFixed(1)}%`;
}

export function meanTime(total: Seconds, count: number): string {
  if (count === 0) return UNKNOWN;
  const mean = Math.round(total / count);
  if (mean < MINUTE) return `${mean} s`;
  return mean < 2 * HOUR ? `${(mean / MINUTE).toFixed(1)} min` : `${(mean / HOUR).toFixed(1)} h`;
}

/** Why a day's figures may say less than they seem to. */
export function doubtsAbout({ day, state, undone }: Omit<DayReport, 'rows'>, totals: Totals): string[] {
  if (state === 'empty') return ['The archive has no records of this day, so nothing is known of it.'];
  const events = totals.of('events', day);
  return [
    state === 'running' &&
      'This day is not over: the service has not gone on to a later one. These are its figures so far.',
    undone > 0 &&
      `A restore or promotion undid ${whole(undone)} of this day's commits, which are not counted.`,
    events.applied === 0 &&
      `${settled(events) + events.waited === 0 ? 'No events came in' : 'No event was applied'}, so a lack of conflicts says nothing.`,
    totals.of('punctuality', day).arrivals === 0 && 'No arrivals were reported, so punctuality is not known.',
  ].filter((doubt) => doubt !== false);
}
