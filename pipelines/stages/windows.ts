import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';

export interface WindowOptions<Item> {
  /** A record's event time, in seconds since 1970. Without it, windows go by ingestion time. */
  readonly time?: (record: Item) => Seconds;
  /** How far out of order records may come. A window closes on a record this long after its end. 0 by default. */
  readonly lateness?: Seconds;
  /** Windows start at multiples of their step since 1970, in UTC, plus this. */
  readonly offset?: Seconds;
  /** Also gives the values so far of open windows, whenever they change. */
  readonly early?: boolean;
}

export interface Windows<Item> extends WindowOptions<Item> {
  readonly size: Seconds;
  readonly step: Seconds;
}

/** A record is added to each of its windows. */
const MAX_OVERLAP = 1000;

/** Each window begins where the one before ends. */
export function tumbling<Item>(size: Seconds, options?: WindowOptions<Item>): Windows<Item> {
  return sliding(size, size, options);
}

/** A window of `size` begins every `step`. */
export function sliding<Item>(
  size: Seconds,
  step: Seconds,
  options: WindowOptions<Item> = {},
): Windows<Item> {
  const { lateness = 0, offset = 0 } = options;
  if (![size, step, lateness, offset].every(Number.isFinite) || step <= 0 || lateness < 0)
    throw new Refusal(
      "a window's size, step, lateness and offset are numbers of seconds, the first two above 0",
    );
  if (size < step || size > MAX_OVERLAP * step)
    throw new Refusal(`a window's size must be 1 to ${MAX_OVERLAP} times its step`);
  return { ...options, size, step };
}
