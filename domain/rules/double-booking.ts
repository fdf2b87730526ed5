import { destinationOf, originOf } from '../derived/rotations.ts';
import { lessDeparture, plannedArrival } from './lines.ts';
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
      explain: {
        en: (say) =>
          `${say.who(a)} is planned on ${say.train(a.trip)} until ${say.time(a.arrival)} at ` +
          `${say.station(destinationOf(a))}, but also on ${say.train(b.trip)} from ${say.time(b.departure)} at ` +
          `${say.station(originOf(b))}: ${say.duration(a.arrival - b.departure)} too early.`,
        nl: (say) =>
          `${say.who(a)} staat tot ${say.time(a.arrival)} in ${say.station(destinationOf(a))} gepland op trein ` +
          `${say.train(a.trip)}, maar ook vanaf ${say.time(b.departure)} uit ${say.station(originOf(b))} op trein ` +
          `${say.train(b.trip)}: ${say.duration(a.arrival - b.departure)} overlap.`,
      },
      arithmetic: (say) => [
        plannedArrival(say, a),
        lessDeparture(say, b),
        [{ en: 'Booked twice for', nl: 'Dubbel gepland' }, say.duration(a.arrival - b.departure)],
      ],
    };
  }),
};
