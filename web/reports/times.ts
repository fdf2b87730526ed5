import { readClock, zoned } from '../../domain/typed-time.ts';

/**
 * Reads a clock time as people type it (`8:05`, `0805`, `8.05`, `8`) in a time zone, and gives seconds. It is
 * the `nearest` such time to `reference`, or the `next` one after it. Undefined where the text is no time.
 */
export function readTime(
  text: string,
  timeZone: string,
  reference: number,
  which: 'nearest' | 'next',
): number | undefined {
  const clock = readClock(text);
  if (!clock) return undefined;
  const { hour, minute } = clock;
  const today = zoned(reference, timeZone).toPlainDate();
  // On the night that clocks go back, one reading of the clock is two times.
  const times = [-1, 0, 1].flatMap((days) => {
    const reading = today.add({ days }).toPlainDateTime({ hour: hour % 24, minute });
    return (['compatible', 'later'] as const).map(
      (disambiguation) => reading.toZonedDateTime(timeZone, { disambiguation }).epochMilliseconds / 1000,
    );
  });
  if (which === 'next') return times.find((time) => time > reference);
  return times.sort((a, b) => Math.abs(a - reference) - Math.abs(b - reference))[0];
}

/** `2027-01-04T08:05:00+01:00`, as events carry times. */
export function writeTime(seconds: number, timeZone: string): string {
  return zoned(seconds, timeZone).toString({ timeZoneName: 'never', smallestUnit: 'second' });
}
