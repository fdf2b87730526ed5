import { destinationOf, originOf } from '../derived/rotations.ts';
import type { Piece } from '../derived/types.ts';
import { departureFrom } from '../facts/calls.ts';
import { TOP_METRES_PER_SECOND } from '../geography.ts';
import { type Railway, samePlace, straightMetres } from '../railway.ts';
import { atDeparture, eachLink, lacksCirculation } from './links.ts';
import type { Finding, TripRule } from './rule.ts';
import type { Words } from './words.ts';

/** A ends at another place than B starts, or a rotation restarts at another place than its unit is. */
export const locationBreak: TripRule = {
  kind: 'location-break',
  lacks: (run) =>
    run.links.some(({ unseen }) => unseen) || run.starts.some(({ piece }) => piece.travels)
      ? {
          en: 'a unit that comes by an empty run that is not shown',
          nl: 'materieel dat met een niet getoonde lege rit komt',
        }
      : lacksCirculation(run),
  check: (run, forecast, railway) => [
    ...betweenPieces(run, forecast, railway),
    ...run.starts
      .filter(({ piece, restart }) => !piece.travels && !samePlace(railway, restart.station, originOf(piece)))
      .map(
        ({ piece, restart, cause }): Finding => ({
          ...atDeparture([piece], forecast),
          severity: 'critical',
          cause,
          until: leaving(piece),
          explain: {
            en: (say) =>
              `${say.who(piece)} stands at ${say.station(restart.station)}, ` +
              but(say, railway, restart.station, piece),
            nl: (say) =>
              `${say.who(piece)} staat in ${say.station(restart.station)}, ` +
              maar(say, railway, restart.station, piece),
          },
        }),
      ),
  ],
};

const betweenPieces = eachLink(({ a, b, overlaps, sound, unseen, cause }, railway) => {
  if (overlaps || sound || (unseen && canTravel(railway, a, b))) return;
  return {
    severity: 'critical',
    cause,
    until: leaving(b),
    explain: {
      en: (say) =>
        `${say.who(a)} gets no further than ${say.station(destinationOf(a))} on ${say.train(a.trip)}, at ` +
        `${say.time(a.arrival)}, ${but(say, railway, destinationOf(a), b)}`,
      nl: (say) =>
        `${say.who(a)} komt met trein ${say.train(a.trip)} niet verder dan ${say.station(destinationOf(a))} ` +
        `(${say.time(a.arrival)}), ${maar(say, railway, destinationOf(a), b)}`,
    },
  };
});

/** Whether an empty run that the plan does not show could be fast enough. */
function canTravel(railway: Railway, a: Piece, b: Piece): boolean {
  return (
    (straightMetres(railway, destinationOf(a), originOf(b)) ?? 0) <=
    TOP_METRES_PER_SECOND * (b.departure - a.arrival)
  );
}

function leaving(piece: Piece): Finding['until'] {
  return { moment: departureFrom(piece.from), pieces: [piece] };
}

function but(say: Words, railway: Railway, from: string, piece: Piece): string {
  const metres = straightMetres(railway, from, originOf(piece));
  const distance = metres === undefined ? '' : `, ${say.number(metres / 1000, 1)} km away,`;
  return (
    `but must leave ${say.station(originOf(piece))}${distance} on ${say.train(piece.trip)} ` +
    `at ${say.time(piece.departure)}.`
  );
}

function maar(say: Words, railway: Railway, from: string, piece: Piece): string {
  const metres = straightMetres(railway, from, originOf(piece));
  const distance = metres === undefined ? '' : `, ${say.number(metres / 1000, 1)} km verderop`;
  return (
    `maar moet om ${say.time(piece.departure)} als trein ${say.train(piece.trip)} vertrekken uit ` +
    `${say.station(originOf(piece))}${distance}.`
  );
}
