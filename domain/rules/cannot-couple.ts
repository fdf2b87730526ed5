import { eachHop } from './hops.ts';
import type { TripRule } from './rule.ts';

/** The duties on a running hop have types of different families. */
export const cannotCouple: TripRule = {
  kind: 'cannot-couple',
  lacks({ pieces, formations }) {
    if (pieces.some(({ type }) => !type)) return 'a unit of unknown type';
    const coupled = formations.flatMap((formation) =>
      formation && formation.types.length > 1 ? formation.types : [],
    );
    return coupled.some((type) => type?.family === undefined)
      ? 'a coupled unit of unknown family'
      : undefined;
  },
  check: eachHop(({ types }, { trip }, hop) => {
    if (types.length < 2) return;
    const known = types.filter((type) => type?.family !== undefined);
    if (known.every((type) => type?.family === known[0]?.family)) return;
    return {
      severity: 'major',
      explain: (say) =>
        `${say.train(trip)} leaves ${say.station(trip.stations[hop])} with ` +
        `${say.list([...new Set(known.map((type) => `${type?.unitType} (family ${type?.family})`))])}, ` +
        'which cannot be coupled.',
    };
  }),
};
