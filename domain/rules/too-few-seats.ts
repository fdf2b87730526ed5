import { eachHop } from './hops.ts';
import type { TripRule } from './rule.ts';
import { total } from './words.ts';

/** The seats of the duties on a running hop add up to less than the trip needs. */
export const tooFewSeats: TripRule = {
  kind: 'too-few-seats',
  lacks({ trip, pieces }) {
    if (trip.seatsNeeded === undefined) return trip.empty ? undefined : 'no seatsNeeded';
    return pieces.some(({ type }) => type?.seats === undefined) ? 'a unit with unknown seats' : undefined;
  },
  check: eachHop(({ types }, { trip }, hop) => {
    const { seatsNeeded } = trip;
    if (seatsNeeded === undefined) return;
    const seats = types.map((type) => type?.seats);
    if (!seats.every((count) => count !== undefined) || total(seats) >= seatsNeeded) return;
    const shortfall = total([seatsNeeded, -total(seats)]);
    return {
      severity: 4 * shortfall >= seatsNeeded ? 'major' : 'minor',
      shortfall,
      explain: (say) =>
        `${say.train(trip)} leaves ${say.station(trip.stations[hop])} with ${say.sum(seats)} seats, ` +
        `and needs ${seatsNeeded}: ${shortfall} short.`,
    };
  }),
};
