import { PLAN } from '../conflict.ts';
import { type Balance, balancesOf } from '../derived/stock.ts';
import { addDays } from '../time.ts';
import { naming } from './lacks.ts';
import { type Finding, NOTHING, type SubjectRule } from './rule.ts';

/** At a day's end a place has fewer units of a type than the next day's duties start with there. */
export const offBalance: SubjectRule = {
  kind: 'off-balance',
  about: 'unitType',
  lacks: ({ pieces }) =>
    pieces.some(({ type, standIn, travels }) => !type || standIn || travels)
      ? {
          en: 'a unit of unknown type or circulation',
          nl: 'materieel met een onbekend type of een onbekende omloop',
        }
      : undefined,
  unchecked({ facts, fleet, rotations }, now) {
    // Today is the day of the next trip to arrive.
    const today = facts.trips.get(facts.trips.sorted('arrival').find(now, () => true) ?? '')?.date;
    const isKnown = today !== undefined && facts.duties.hash('date').keys(addDays(today, 1)).size > 0;
    if (!isKnown)
      return [{ en: "Tomorrow's duties are not known.", nl: 'De diensten van morgen zijn niet bekend.' }];
    return naming(
      {
        en: 'A shortage may be hidden by units with no work and no known place:',
        nl: 'Een tekort kan schuilgaan achter treinstellen zonder werk of bekende plaats:',
      },
      [...fleet.keys()].filter(
        (unit) => !facts.units.get(unit)?.restart && !rotations.get(unit)?.pieces.length,
      ),
    );
  },
  check(unitType, railway) {
    const dates = [...railway.facts.duties.hash('date').items()].map(String).sort();
    if (dates.length < 2) return NOTHING;
    return dates.flatMap((date) => {
      const { places, unplaced } = balancesOf(railway, unitType, date);
      const spare = places.filter(({ stock, needed }) => stock > needed);
      return places
        .filter(({ stock, needed }) => stock + unplaced < needed)
        .map((short) => shortage(unitType, date, short, spare));
    });
  },
};

function shortage(
  unitType: string,
  date: string,
  { station, stock, needed, starts }: Balance,
  spare: readonly Balance[],
): Finding {
  const [first] = starts;
  const surplus = spare.slice(0, 3).map((place) => place.station);
  return {
    key: `${date}\n${unitType}\n${station}`,
    severity: 'major',
    station,
    date: first.date,
    offset: first.trip.offset,
    dueAt: first.departure,
    trips: [],
    pieces: starts,
    shortfall: needed - stock,
    cause: spare.find(({ cause }) => cause)?.cause ?? PLAN,
    endsAt: starts[starts.length - 1].departure,
    explain: {
      en: (say) =>
        `${say.station(station)} ends ${date} with ${stock} of type ${unitType}, and the next day's duties start with ${needed} there` +
        (surplus.length > 0
          ? `; there are too many at ${say.list(surplus.map((id) => say.station(id)))}.`
          : '.'),
      nl: (say) =>
        `${say.station(station)} eindigt ${date} met ${stock} van type ${unitType}, en de diensten van de dag erna beginnen er met ${needed}` +
        (surplus.length > 0
          ? `; er staan er te veel in ${say.list(surplus.map((id) => say.station(id)))}.`
          : '.'),
    },
    arithmetic: () => [
      [{ en: 'Units needed', nl: 'Benodigde treinstellen' }, String(needed)],
      [{ en: "Units there at the day's end", nl: 'Treinstellen aan het eind van de dag' }, `− ${stock}`],
      [{ en: 'Units short', nl: 'Tekort aan treinstellen' }, String(needed - stock)],
    ],
  };
}
