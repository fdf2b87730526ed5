import { Refusal } from '../../domain/refusal.ts';
import { HOUR, MINUTE, type Seconds, toIso, toSeconds } from '../../domain/time.ts';

const CLOCK = /^\d{1,3}:[0-5]\d(?::[0-5]\d)?$/;
const DATE = /^(\d{4})-?(\d\d)-?(\d\d)$/;
const CONTROLS = /\p{Cc}+/gu;
const HALF_CHARACTER = /\p{Cs}/u;
const ID = /^\P{Cc}{1,200}$/u;

/** Reads `25:10:00` as seconds into the service day. */
export function readClock(text: string): Seconds | undefined {
  if (!CLOCK.test(text)) return undefined;
  const colon = text.indexOf(':');
  const seconds = text.length > colon + 3 ? digits(text, colon + 4, colon + 6) : 0;
  return digits(text, 0, colon) * HOUR + digits(text, colon + 1, colon + 3) * MINUTE + seconds;
}

function digits(text: string, start: number, end: number): number {
  let value = 0;
  for (let index = start; index < end; index++) value = value * 10 + text.charCodeAt(index) - 48;
  return value;
}

export function writeClock(time: Seconds): string {
  const parts = [Math.floor(time / HOUR), Math.floor(time / MINUTE) % 60, time % MINUTE];
  return parts.map((part) => String(part).padStart(2, '0')).join(':');
}

/** Reads `20270104` as `2027-01-04`. */
export function readDate(text: string): string | undefined {
  const date = DATE.exec(text)?.slice(1).join('-');
  const midnight = toSeconds(date ?? '');
  return !Number.isNaN(midnight) && toIso(midnight).slice(0, 10) === date ? date : undefined;
}

/** One row of a GTFS file. A value of the wrong form throws a {@link Refusal} that names its column. */
export class Row {
  readonly file: string;
  readonly line: number;
  readonly #columns: ReadonlyMap<string, number>;
  readonly #values: readonly string[];

  constructor(file: string, columns: ReadonlyMap<string, number>, values: readonly string[], line: number) {
    this.file = file;
    this.#columns = columns;
    this.#values = values;
    this.line = line;
  }

  /** This row, with the values of `base` where its own are blank. */
  over(base: Row): Row {
    const names = [...new Set([...base.#columns.keys(), ...this.#columns.keys()])];
    const values = names.map((name) => this.text(name) || base.text(name));
    return new Row(this.file, new Map(names.map((name, index) => [name, index])), values, this.line);
  }

  has(column: string): boolean {
    return this.#columns.has(column);
  }

  /** Without padding, and empty where the value or its column is absent. */
  text(column: string): string {
    const index = this.#columns.get(column);
    return index === undefined ? '' : (this.#values[index]?.trim() ?? '');
  }

  /** A value to keep. It is copied, as a slice would keep its whole stretch of the file in memory. */
  label(column: string): string | undefined {
    const text = this.text(column).replace(CONTROLS, ' ').trim();
    return text ? ` ${text.slice(0, 200).replace(HALF_CHARACTER, '')}`.slice(1) : undefined;
  }

  /** Shorter than an event's id may be, which leaves room for the ids that are derived from it. */
  id(column: string): string {
    const id = ID.test(this.text(column)) ? this.label(column) : undefined;
    return id ?? this.refuse(column, 'at most 200 characters, none of them a control character');
  }

  optionalId(column: string): string | undefined {
    return this.text(column) ? this.id(column) : undefined;
  }

  count(column: string): number {
    const value = Number(this.text(column) || Number.NaN);
    return Number.isInteger(value) && value >= 0 ? value : this.refuse(column, 'a whole number');
  }

  degrees(column: string, limit: number): number {
    const value = Number(this.text(column) || Number.NaN);
    return Math.abs(value) <= limit ? value : this.refuse(column, `a number from -${limit} to ${limit}`);
  }

  clock(column: string): Seconds {
    return readClock(this.text(column)) ?? this.refuse(column, 'a time such as 08:05:00');
  }

  optionalClock(column: string): Seconds | undefined {
    const text = this.text(column);
    return text ? (readClock(text) ?? this.clock(column)) : undefined;
  }

  date(column: string): string {
    return readDate(this.text(column)) ?? this.refuse(column, 'a date such as 20270104');
  }

  refuse(column: string, wanted: string): never {
    const found = JSON.stringify(this.text(column).slice(0, 60));
    throw new Refusal(`${column} ${found === '""' ? 'is missing' : `must be ${wanted} (found ${found})`}`);
  }
}
