import { eachHop } from './hops.ts';
import { figures } from './lines.ts';
import type { Line, TripRule } from './rule.ts';
import { total } from './words.ts';

/** The seats of the duties on a running hop add up to less than the trip needs. */
export const tooFewSeats: TripRule = {
  kind: 'too-few-seats',
  lacks({ trip, pieces }) {
    if (trip.seatsNeeded === undefined)
      return trip.empty ? undefined : { en: 'no seatsNeeded', nl: 'geen benodigd aantal zitplaatsen' };
    return pieces.some(({ type }) => type?.seats === undefined)
      ? { en: 'a unit with unknown seats', nl: 'materieel met een onbekend aantal zitplaatsen' }
      : undefined;
  },
  check: eachHop(({ types, pieces }, { trip }, hop, { settings }) => {
    const { seatsNeeded } = trip;
    if (seatsNeeded === undefined) return;
    const seats = types.map((type) => type?.seats);
    if (!seats.every((count) => count !== undefined) || total(seats) >= seatsNeeded) return;
    const shortfall = total([seatsNeeded, -total(seats)]);
    return {
      severity: shortfall >= settings.majorSeatShare * seatsNeeded ? 'major' : 'minor',
      shortfall,
      explain: {
        en: (say) =>
          `${say.train(trip)} leaves ${say.station(trip.stations[hop])} with ${say.sum(seats)} seats, ` +
          `and needs ${seatsNeeded}: ${shortfall} short.`,
        nl: (say) =>
          `Trein ${say.train(trip)} vertrekt uit ${say.station(trip.stations[hop])} met ${say.sum(seats)} ` +
          `zitplaatsen, en heeft er ${seatsNeeded} nodig: ${shortfall} te weinig.`,
      },
      arithmetic: (say) => [
        [{ en: 'Seats needed', nl: 'Benodigde zitplaatsen' }, say.number(seatsNeeded)],
        ...figures(say, pieces, 'seats').map(([unit, count]): Line => [unit, `− ${count}`]),
        [{ en: 'Seats short', nl: 'Tekort aan zitplaatsen' }, say.number(shortfall)],
      ],
    };
  }),
};
