import { Refusal } from '../../domain/refusal.ts';
import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import { readClock } from '../gtfs/row.ts';

/** A number comes from a workbook's number cell, and so has no doubtful separator. */
export type Cell = string | number;

type Measures = readonly (readonly [names: RegExp, size: number])[];

const LENGTHS: Measures = [
  [/^(m|meters?|metres?)$/, 1],
  [/^(kms?|kilomet(er|re)s?)$/, 1000],
  [/^(ft|feet)$/, 0.3048],
  [/^(mi|miles?)$/, 1609.344],
];
const DURATIONS: Measures = [
  [/^(s|secs?|seconds?|seconden)$/, 1],
  [/^(m|mins?|minutes?|minuut|minuten|')$/, MINUTE],
  [/^(h|hrs?|hours?|u|uur)$/, HOUR],
];

const GROUPED = /^[-+]?[1-9]\d{0,2}([., '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;
const DOUBTFUL = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;

/** `doubt` says what the separator of `1.234` is, where the column leaves no doubt. */
function readNumber(cell: Cell, doubt?: 'thousands' | 'decimal'): number {
  if (typeof cell === 'number') return cell;
  const text = cell.replace('−', '-');
  if (!doubt && DOUBTFUL.test(text))
    throw new Refusal(
      `may have a decimal or a thousands separator; write ${text.replace(/[.,]/, '')} or ${text}0`,
    );
  const separator = doubt === 'decimal' ? undefined : GROUPED.exec(text)?.[1];
  const plain = (separator ? text.replaceAll(separator, '') : text).replace(',', '.');
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain)) throw new Refusal('must be a number');
  return Number(plain);
}

export const readDegrees = (cell: Cell): number =>
  readNumber(typeof cell === 'string' ? cell.replace(/°$/, '') : cell, 'decimal');

export function readCount(cell: Cell): number {
  const count = readNumber(cell, 'thousands');
  if (!Number.isInteger(count)) throw new Refusal('must be a whole number');
  return count;
}

/** A number, and the size of the measure that its cell or else its heading names. */
function measured(cell: Cell, heading: string | undefined, measures: Measures): [number, number?] {
  const [, digits = cell, own] = /^(.*\d) ?([a-z']+)\.?$/i.exec(String(cell)) ?? [];
  const name = (own ?? heading)?.toLowerCase().replace(/\.$/, '');
  const size = measures.find(([names]) => names.test(name ?? ''))?.[1];
  if (name && !size) throw new Refusal(`is in "${name}", which is not a known measure for it`);
  return [readNumber(digits), size];
}

const readLength =
  (metres: number) =>
  (cell: Cell, heading?: string): number => {
    const [number, size = metres] = measured(cell, heading, LENGTHS);
    return size === metres ? number : Math.round((number * size * 1000) / metres) / 1000;
  };

export const readMetres = readLength(1);
export const readKilometres = readLength(1000);

export function readDuration(cell: Cell, heading?: string): Seconds {
  const clock = readClock(String(cell));
  if (clock !== undefined) {
    if (clock < HOUR) return clock;
    throw new Refusal('may be hours or minutes; write it as "6 min"');
  }
  const [number, size] = measured(cell, heading, DURATIONS);
  if (size === undefined && number > 0 && number < MINUTE)
    throw new Refusal(
      `may be seconds or minutes; write "${number} min", or put "(min)" or "(s)" in the heading`,
    );
  return Math.round(number * (size ?? 1));
}

export function readYesOrNo(cell: Cell): boolean {
  if (/^(y|yes|j|ja|x|true|waar|1|✓|✔)$/i.test(String(cell))) return true;
  if (/^(n|no|nee|false|onwaar|0)$/i.test(String(cell))) return false;
  throw new Refusal('must be yes or no');
}

export const readList = (cell: Cell): string[] =>
  String(cell)
    .split(/ ?[,;|+] ?/)
    .filter(Boolean);
