import { PLAN } from '../conflict.ts';
import { kilometresOf, nextVisit } from '../derived/kilometres.ts';
import { disturbance, originOf } from '../derived/rotations.ts';
import { NOTHING, type SubjectRule } from './rule.ts';

/** From when its `kmToService` was stated to its next appointment, a unit's pieces add up to more than that. */
export const serviceOverdue: SubjectRule = {
  kind: 'service-overdue',
  about: 'unit',
  lacks({ pieces, paths }, { facts }) {
    if (pieces.some(({ rotation }) => !facts.units.get(rotation)?.service))
      return {
        en: 'a unit with no kmToService',
        nl: 'materieel met een onbekend aantal kilometers tot onderhoud',
      };
    return paths.some(({ metres }) => metres === undefined)
      ? { en: 'a section of unknown length', nl: 'een baanvak met een onbekende lengte' }
      : undefined;
  },
  check(unit, railway) {
    const service = railway.facts.units.get(unit)?.service;
    const rotation = railway.rotations.get(unit);
    if (!service || !rotation) return NOTHING;
    const until = nextVisit(railway, unit, service.time);
    const pieces = rotation.pieces.filter(({ departure }) => service.time <= departure && departure < until);
    let km = 0;
    const [over] = pieces.filter((piece) => {
      km += kilometresOf(railway, piece);
      return Math.round(km * 1000) > service.km * 1000;
    });
    if (!over) return NOTHING;

    const [planned, left] = [km, service.km].map((figure) => Math.round(figure * 10) / 10);
    const shortfall = Math.round((planned - left) * 10) / 10;
    const endsAt = pieces[pieces.length - 1].arrival;
    return [
      {
        key: unit,
        severity: 'major',
        station: originOf(over),
        date: over.trip.date,
        offset: over.trip.offset,
        dueAt: over.departure,
        trips: [over.trip.trip],
        pieces: [over],
        shortfall,
        cause: disturbance({ gaps: [], decisions: rotation.decisions }, service.time, endsAt) ?? PLAN,
        endsAt,
        explain: {
          en: (say) =>
            `${say.who(over)} has ${left} km to its service, and ${planned} km to run ` +
            `${until < Infinity ? 'before its appointment' : 'with no appointment'}: it passes the limit on ${say.train(over.trip)}.`,
          nl: (say) =>
            `${say.who(over)} heeft ${say.number(left)} km tot onderhoud, en moet ${say.number(planned)} km rijden ` +
            `${until < Infinity ? 'voor de afspraak' : 'zonder afspraak'}: de grens wordt in trein ${say.train(over.trip)} overschreden.`,
        },
        arithmetic: (say) => [
          [{ en: 'Kilometres to run', nl: 'Te rijden kilometers' }, say.number(planned)],
          [{ en: 'Kilometres to service', nl: 'Kilometers tot onderhoud' }, `− ${say.number(left)}`],
          [{ en: 'Kilometres too many', nl: 'Kilometers te veel' }, say.number(shortfall)],
        ],
      },
    ];
  },
};
