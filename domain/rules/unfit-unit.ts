import { forecastArrival } from '../derived/forecast.ts';
import { compareText, destinationOf, originOf } from '../derived/rotations.ts';
import { arrivalAt } from '../facts/calls.ts';
import { defectsOfUnknownUnits, lacksUnit } from './lacks.ts';
import { atDeparture } from './links.ts';
import type { Finding, TripRule } from './rule.ts';

/** A unit has a piece while it is immobile, or while it is out of service and the trip is not empty. */
export const unfitUnit: TripRule = {
  kind: 'unfit-unit',
  lacks: lacksUnit,
  unchecked: (railway) => defectsOfUnknownUnits(railway, 'immobile', 'out-of-service'),
  check: ({ trip, pieces }, forecast, { facts }) =>
    pieces.flatMap((piece): Finding[] => {
      const [defect] = facts.defects
        .find('unit', piece.rotation)
        .filter(({ effect }) => effect === 'immobile' || (effect === 'out-of-service' && !trip.empty))
        .sort((a, b) => compareText(a.effect, b.effect) || compareText(a.defect, b.defect));
      if (!defect) return [];
      return [
        {
          ...atDeparture([piece], forecast),
          severity: 'critical',
          cause: defect.cause,
          endsAt: forecastArrival(piece, forecast),
          until: { moment: arrivalAt(piece.to), pieces: [piece] },
          explain: {
            en: (say) =>
              `${say.who(piece)} is ${defect.effect.replaceAll('-', ' ')} (${defect.text ?? `defect ${defect.defect}`}), ` +
              `but is to run ${say.train(trip)} from ${say.station(originOf(piece))} at ` +
              `${say.time(piece.departure)} to ${say.station(destinationOf(piece))}.`,
            nl: (say) =>
              `${say.who(piece)} is ${defect.effect === 'immobile' ? 'niet rijvaardig' : 'buiten dienst'} ` +
              `(${defect.text ?? `storing ${defect.defect}`}), maar moet om ${say.time(piece.departure)} trein ` +
              `${say.train(trip)} rijden van ${say.station(originOf(piece))} naar ${say.station(destinationOf(piece))}.`,
          },
        },
      ];
    }),
};
