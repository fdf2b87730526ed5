import { destinationOf, originOf } from '../derived/rotations.ts';
import { eachLink, lacksCirculation } from './links.ts';
import type { TripRule } from './rule.ts';

/** A's planned arrival is after B's planned departure. */
export const doubleBooking: TripRule = {
  kind: 'double-booking',
  lacks: lacksCirculation,
  check: eachLink(({ a, b, overlaps, cause }) => {
    if (!overlaps) return;
    return {
      severity: 'critical',
      cause,
      explain: (say) =>
        `${say.who(a)} is planned on ${say.train(a.trip)} until ${say.time(a.arrival)} at ` +
        `${say.station(destinationOf(a))}, but also on ${say.train(b.trip)} from ${say.time(b.departure)} at ` +
        `${say.station(originOf(b))}: ${say.duration(a.arrival - b.departure)} too early.`,
    };
  }),
};
