import { Refusal } from '../../domain/refusal.ts';
import { DAY, HOUR, type Seconds, toIso, toSeconds, writtenOffset, zoneOffsets } from '../../domain/time.ts';
import { readClock, readDate } from '../gtfs/row.ts';
import type { Cell } from './quantities.ts';

export type DateOrder = 'day-first' | 'month-first';

const MONTHS = 'jan feb mar|mrt|maa apr may|mei jun jul aug sep oct|okt nov dec'
  .split(' ')
  .map((names) => new RegExp(`^(${names})`));
const WEEKDAY = /^((mon|tue|wed|thu|fri|sat|sun)[a-z]*|[a-z]+dag|ma|di|wo|do|vr|za|zo)\.?,? /;
const NUMERIC = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})\b/;

/** The order that a sheet's dates prove, as 25/04/2027 does. */
export function dateOrderOf(cells: readonly Cell[]): DateOrder | undefined {
  const dates = cells.map((cell) => NUMERIC.exec(String(cell)));
  const [dayFirst, monthFirst] = [1, 3].map((part) => dates.some((date) => Number(date?.[part]) > 12));
  if (dayFirst === monthFirst) return undefined;
  return dayFirst ? 'day-first' : 'month-first';
}

function partsOf(text: string, order: DateOrder | undefined): (string | number)[] {
  const numeric = NUMERIC.exec(text);
  if (numeric?.[0] === text) {
    const [, first, separator, second, year] = numeric;
    if (order === 'month-first') return [year, first, second];
    if (order || separator === '.' || Number(first) === Number(second)) return [year, second, first];
    throw new Refusal('may have the day or the month first; write it as 2027-01-04');
  }
  const named =
    /^(?<day>\d\d?)(?:st|nd|rd|th)?[- ]?(?<month>[a-z]+)\.?,?[- ]?(?<year>\d\d|\d{4})$/.exec(text) ??
    /^(?<month>[a-z]+)\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/.exec(text);
  if (!named?.groups)
    return (
      (/^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text))?.slice(1) ?? []
    );
  const { day, month, year } = named.groups;
  return [year.padStart(4, '20'), MONTHS.findIndex((names) => names.test(month)) + 1, day];
}

export function readDay(cell: Cell, order?: DateOrder): string {
  const text = String(cell)
    .toLowerCase()
    .replace(WEEKDAY, '')
    .replace(/[t ]0?0:00(:00)?(\.0+)?$/, '');
  const date = readDate(
    partsOf(text, order)
      .map((part) => String(part).padStart(2, '0'))
      .join('-'),
  );
  if (!date) throw new Refusal('must be a date such as 2027-01-04');
  return date;
}

/** A time as it was written. Its clock may pass 24:00. */
export interface Moment {
  readonly date?: string;
  readonly clock: Seconds;
  readonly offset?: Seconds;
}

const MOMENT =
  /^(?:(.+?),?[t ])??(\d\d?)[:.uh](\d\d)(:\d\d)?(?:\.0+)? ?(?:([ap])\.?m\.?|uur|(z|[-+]\d\d:?\d\d))?$/i;

export function readMoment(cell: Cell, order?: DateOrder): Moment {
  // 8.30 in a number cell has lost its zero, and 0.25 may be a part of a day.
  const [, day, hours, minutes, seconds = '', half, offset] =
    (typeof cell === 'string' && MOMENT.exec(cell.replace(/^(\d\d)(\d\d)$/, '$1:$2'))) || [];
  const clock = readClock(`${hours}:${minutes}${seconds}`);
  if (clock === undefined || (half && Number(hours) > 12))
    throw new Refusal('must be a time such as 08:05, 25:10 or 2027-01-04 08:05');
  return {
    date: day ? readDay(day, order) : undefined,
    clock: half ? (clock % (DAY / 2)) + (/p/i.test(half) ? 12 * HOUR : 0) : clock,
    offset: offset ? writtenOffset(offset.toUpperCase().replace(/(\d\d):?(\d\d)/, '$1:$2')) : undefined,
  };
}

/** The clocks of the network. A sheet with no times needs no zone. */
export class Clocks {
  readonly #offsets: ((time: Seconds) => Seconds) | undefined;

  constructor(timeZone: string | undefined) {
    this.#offsets = timeZone === undefined ? undefined : zoneOffsets(timeZone);
  }

  /** An hour that comes twice is the first, and one that is skipped counts by the clock before it. */
  time({ date, clock, offset }: Moment, serviceDay: string): Seconds {
    const local = toSeconds(date ?? serviceDay) + clock;
    if (offset !== undefined) return local - offset;
    const offsetAt = this.#offsets;
    if (!offsetAt) throw new Refusal('its times need a zone; give --time-zone, such as Europe/Amsterdam');
    const candidates = [offsetAt(local - DAY), offsetAt(local + DAY)];
    return local - (candidates.find((each) => offsetAt(local - each) === each) ?? candidates[0]);
  }

  write(time: Seconds, offset: Seconds = 0): string {
    return toIso(time, this.#offsets?.(time) ?? offset);
  }
}
