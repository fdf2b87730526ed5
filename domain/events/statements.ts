import { z } from 'zod';
import { event } from './envelope.ts';
import { date, id, time } from './values.ts';

export const MAX_STATED_CALLS = 250;

const moment = z.object({
  planned: time,
  expected: time.nullish(),
  /** The expected time is an actual. */
  happened: z.boolean().nullish(),
  cancelled: z.boolean().nullish(),
  plannedPlatform: id.nullish(),
  platform: id.nullish(),
});

const unit = z.object({
  unit: id.nullish(),
  unitType: id.nullish(),
  /** Lowest in front, as the train leaves this call. */
  position: z.int().nullish(),
  /** The station where it leaves the train. */
  to: id.nullish(),
});

const call = z
  .object({
    station: id,
    arrival: moment.nullish(),
    departure: moment.nullish(),
    /** The next stop. */
    towards: id.nullish(),
    /** Those that leave. */
    units: z.array(unit).max(32).nullish(),
  })
  .refine((call) => call.arrival != null || call.departure != null, 'needs an arrival or a departure');

/** What a passenger information system says of a train: plan, forecast and units at once, for any of its calls. */
export const statementSchema = event('trip.stated', {
  trip: id,
  date,
  source: id,
  number: id.nullish(),
  /** These are all its calls. */
  whole: z.boolean().nullish(),
  calls: z.array(call).min(1).max(MAX_STATED_CALLS),
});

export type Statement = Omit<z.output<typeof statementSchema>, 'type' | 'at' | 'source'>;
export type StatedCall = z.output<typeof call>;
export type StatedMoment = z.output<typeof moment>;
export type StatedUnit = z.output<typeof unit>;
