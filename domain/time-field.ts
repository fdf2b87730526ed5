import type { Field } from '../grid/fields.ts';
import { time } from './events/values.ts';
import { type Seconds, toSeconds } from './time.ts';

/** A field that holds seconds, and is compared with ISO 8601 text. */
export function timeField<Value>(read: (value: Value) => Seconds | undefined): Field<Value, Seconds> {
  return {
    read,
    literal(written) {
      if (typeof written === 'number') return written;
      const { data } = time.safeParse(written);
      return data === undefined ? undefined : toSeconds(data);
    },
    expects: "a time with an offset, such as '2027-01-04T08:00:00+01:00'",
  };
}
