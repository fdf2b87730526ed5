import { eachHop } from './hops.ts';
import type { TripRule } from './rule.ts';
import type { Words } from './words.ts';

/** The duties on a running hop have types of different families. */
export const cannotCouple: TripRule = {
  kind: 'cannot-couple',
  lacks({ pieces, formations }) {
    if (pieces.some(({ type }) => !type))
      return { en: 'a unit of unknown type', nl: 'materieel van onbekend type' };
    if (pieces.every(({ type }) => type?.family !== undefined)) return;
    const coupled = formations.flatMap((formation) =>
      formation && formation.types.length > 1 ? formation.types : [],
    );
    return coupled.some((type) => type?.family === undefined)
      ? { en: 'a coupled unit of unknown family', nl: 'gekoppeld materieel van onbekende familie' }
      : undefined;
  },
  check: eachHop(({ types }, { trip }, hop) => {
    if (types.length < 2) return;
    const known = types.filter((type) => type?.family !== undefined);
    if (known.every((type) => type?.family === known[0]?.family)) return;
    const named = (say: Words, family: string): string =>
      say.list([...new Set(known.map((type) => `${type?.unitType} (${family} ${type?.family})`))]);
    return {
      severity: 'major',
      explain: {
        en: (say) =>
          `${say.train(trip)} leaves ${say.station(trip.stations[hop])} with ` +
          `${named(say, 'family')}, which cannot be coupled.`,
        nl: (say) =>
          `Trein ${say.train(trip)} vertrekt uit ${say.station(trip.stations[hop])} met ${named(say, 'familie')}, ` +
          'die niet koppelbaar zijn.',
      },
    };
  }),
};
