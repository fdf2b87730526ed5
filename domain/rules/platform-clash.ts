import { occupation, overlapOf, platformOf, reaches } from '../derived/occupation.ts';
import { departureFrom } from '../facts/calls.ts';
import { eachClash } from './clashes.ts';
import { naming } from './lacks.ts';
import { type Finding, NOTHING, type SubjectRule, type TripRule } from './rule.ts';

/** Two trains are forecast on one platform at once. Those that join, split or turn into each other are one train. */
export const platformClash: SubjectRule = {
  kind: 'platform-clash',
  about: 'clash',
  check: eachClash('platform', (first, second, overlap, railway) => {
    const station = first.run.trip.stations[first.use.call];
    const platform = platformOf(railway, first.run, first.use.call);
    return {
      severity: overlap >= railway.settings.majorSeconds ? 'major' : 'minor',
      station,
      explain: {
        en: (say) =>
          `${say.train(first.run.trip)} is on platform ${platform} at ${say.station(station)} until ${say.time(first.end)}, ` +
          `and ${say.train(second.run.trip)} needs it from ${say.time(second.start)}: ${say.duration(overlap)} at once.`,
        nl: (say) =>
          `Trein ${say.train(first.run.trip)} staat in ${say.station(station)} tot ${say.time(first.end)} op spoor ${platform}, ` +
          `en trein ${say.train(second.run.trip)} heeft dat vanaf ${say.time(second.start)} nodig: ${say.duration(overlap)} tegelijk.`,
      },
    };
  }),
};

/** A train is forecast on a platform while a blockage closes it. */
export const closedPlatform: TripRule = {
  kind: 'platform-clash',
  timed: true,
  readsInbound: ({ facts }) => facts.blockages.hash('closesPlatform').has(true),
  lacks(run, railway) {
    const { trip } = run;
    const unplaced = (_: string, call: number): boolean =>
      reaches(run, call) && !trip.passes?.includes(call) && platformOf(railway, run, call) === undefined;
    if (trip.stations.some(unplaced))
      return { en: 'a stop with no platform', nl: 'een stop zonder perronspoor' };
    return run.pieces.some(({ standIn }) => standIn)
      ? {
          en: 'no block that says which train they turn into',
          nl: 'geen omloop die zegt op welke trein ze keren',
        }
      : undefined;
  },
  unchecked({ facts }, now) {
    const unknown = facts.blockages
      .find('closesPlatform', true)
      .filter(({ from, platform, end = Infinity }) => {
        const listed = facts.stations.get(from)?.platforms?.some((each) => each.platform === platform);
        const used = () =>
          facts.trips
            .find('station', from)
            .some((trip) => trip.platforms?.[trip.stations.indexOf(from)] === platform);
        return end > now && !listed && !used();
      });
    return naming(
      { en: 'No known platform for blockage', nl: 'Geen perronspoor bekend voor versperring' },
      unknown.map(({ blockage }) => blockage),
    );
  },
  check(run, _, railway) {
    const index = railway.facts.blockages.hash('closesPlatform');
    if (!index.has(true)) return NOTHING;
    const { trip, key: tripKey } = run;
    const blockages = railway.facts.blockages
      .values(index.keys(true))
      .filter(({ from }) => trip.stations.includes(from));
    if (blockages.length === 0) return NOTHING;
    return blockages.flatMap(({ blockage, from, platform, start, end = Infinity, cause, text }) =>
      trip.stations.flatMap((station, call): Finding[] => {
        if (station !== from || !reaches(run, call) || platformOf(railway, run, call) !== platform) return [];
        const there = occupation(railway, run, { tripKey, place: '', call, stretch: undefined });
        if (overlapOf(there, { start, end }) <= 0) return [];
        const why = text ? ` (${text})` : '';
        return [
          {
            key: `${tripKey}\n${call}\n${blockage}`,
            severity: 'major',
            station,
            dueAt: run.planned[departureFrom(call)],
            trips: [trip.trip],
            pieces: (run.formations[call] ?? run.formations[call - 1])?.pieces ?? [],
            cause,
            endsAt: there.end,
            explain: {
              en: (say) =>
                `${say.train(trip)} is due on platform ${platform} at ${say.station(station)} at ${say.time(there.start)}, which is closed${why}.`,
              nl: (say) =>
                `Trein ${say.train(trip)} komt in ${say.station(station)} om ${say.time(there.start)} op spoor ${platform}, dat versperd is${why}.`,
            },
          },
        ];
      }),
    );
  },
};
