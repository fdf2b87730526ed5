import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import { DAY, toIso } from '../time.ts';

export const id = z.union(
  [
    z
      .string()
      .min(1, 'must not be empty')
      .max(256, 'must have at most 256 characters')
      .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters'),
    z.int().transform(String),
  ],
  'must be text or a whole number',
);

export const text = z.string().max(4000, 'must have at most 4,000 characters');

/** Every store can hold these years. */
const YEARS = [/^(19|2\d)\d\d/, 'must be in the years 1900 to 2999'] as const;

export const date = z.iso.date({ error: 'must be a date such as 2027-01-04', abort: true }).regex(...YEARS);

const TIME_FORMAT = 'must be an ISO 8601 time with an offset, such as 2027-01-04T08:00:00+01:00';

/** Turns ISO 8601's other spellings (a space for the T, `+0100`, no seconds) into the usual one. */
function respell(written: string): string {
  try {
    const instant = Temporal.Instant.from(written);
    const { offsetNanoseconds } = instant.toZonedDateTimeISO(written);
    return toIso(instant.epochMilliseconds / 1000, offsetNanoseconds / 1e9);
  } catch {
    return written;
  }
}

const usualTime = z.iso.datetime({ offset: true, error: TIME_FORMAT, abort: true }).regex(...YEARS);

export const time = z.union([usualTime, z.string().max(64).transform(respell).pipe(usualTime)], TIME_FORMAT);

const WITHIN_A_WEEK = 'must be at most 7 days either way';

export const delay = z
  .number()
  .min(-7 * DAY, WITHIN_A_WEEK)
  .max(7 * DAY, WITHIN_A_WEEK);

export const amount = z.number().min(0, 'must not be negative').max(1e9, 'is too large');

export const lat = z.number().min(-90).max(90);
export const lon = z.number().min(-180).max(180);

/** A call's index, or a station for its first visit. */
export const callReference = z.union(
  [z.int().min(0, 'must not be negative'), z.string().min(1).max(256)],
  "must be a call's index or a station id",
);

export const cause = z.union(
  [z.object({ kind: id, id: id.nullish() }), id.transform((name) => ({ kind: 'other', id: name }))],
  'must be text, or an object with a kind and an id',
);
