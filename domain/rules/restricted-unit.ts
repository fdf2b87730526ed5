import { facingOn, orderOn, restrictionsOf } from '../derived/composition.ts';
import type { Piece, Run } from '../derived/types.ts';
import type { Defect } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import { hopsOf, onHop } from './hops.ts';
import { defectsOfUnknownUnits, lacksUnit } from './lacks.ts';
import type { Finding, TripRule } from './rule.ts';

/** A unit is at the front of a running hop, with a cab that a defect forbids to lead. With no `cab`, neither may. */
export const restrictedUnit: TripRule = {
  kind: 'restricted-unit',
  lacks(run, railway) {
    const unsure = (piece: Piece): boolean =>
      restrictionsOf(railway, piece).some((defect) =>
        hopsOf(piece).some((hop) => leads(defect, piece, run, hop, railway) === undefined),
      );
    const lack = lacksUnit(run);
    if (lack) return lack;
    return run.pieces.some(unsure)
      ? {
          en: 'a unit with a faulty cab, and an unknown order or orientation',
          nl: 'materieel met een defecte cabine, en een onbekende volgorde of richting',
        }
      : undefined;
  },
  unchecked: (railway) => defectsOfUnknownUnits(railway, 'not-leading'),
  check: (run, forecast, railway) =>
    run.pieces.flatMap((piece) => {
      const defects = restrictionsOf(railway, piece);
      return (defects.length > 0 ? hopsOf(piece) : []).flatMap((hop): Finding[] => {
        const defect = defects.find((each) => leads(each, piece, run, hop, railway));
        if (!defect) return [];
        const { trip } = run;
        const { cab, text } = defect;
        return [
          {
            ...onHop(run, forecast, hop),
            key: `${run.key}\n${piece.rotation}`,
            pieces: [piece],
            severity: 'major',
            cause: defect.cause,
            explain: {
              en: (say) =>
                `${say.who(piece)} may not lead${cab ? ` from cab ${cab}` : ''} (${text ?? `defect ${defect.defect}`}), ` +
                `but will on ${say.train(trip)} from ${say.station(trip.stations[hop])}.`,
              nl: (say) =>
                `${say.who(piece)} mag niet${cab ? ` met cabine ${cab}` : ''} voorop rijden (${text ?? `storing ${defect.defect}`}), ` +
                `maar doet dat in trein ${say.train(trip)} vanaf ${say.station(trip.stations[hop])}.`,
            },
          },
        ];
      });
    }),
};

/** Undefined where that is not known. */
function leads({ cab }: Defect, piece: Piece, run: Run, hop: number, railway: Railway): boolean | undefined {
  const order = orderOn(railway, run, hop);
  const inFront = order && order[0].rotation === piece.rotation;
  const facing = facingOn(railway, piece, hop);
  const faces =
    cab === undefined || (facing && facing.leads === (facing.cab.toLowerCase() === cab.toLowerCase()));
  return inFront === false || faces === false ? false : inFront && faces;
}
