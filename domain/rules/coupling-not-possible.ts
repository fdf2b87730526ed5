import { type Cause, PLAN } from '../conflict.ts';
import { type Portion, portionsAfter, portionsBefore } from '../derived/composition.ts';
import type { Piece, Run } from '../derived/types.ts';
import { arrivalAt, departureFrom } from '../facts/calls.ts';
import type { Seconds } from '../time.ts';
import { formationCause } from './hops.ts';
import type { Finding, TripRule } from './rule.ts';

/** Units are joined into a trip, or parted from it, at a call. */
interface Shunt {
  readonly call: number;
  readonly joins: boolean;
  /** From the last portion's planned arrival to the first one's departure. */
  readonly seconds: Seconds;
  readonly pieces: readonly Piece[];
  readonly cause: Cause;
}

/**
 * Units are joined or parted at a station with `coupling` false, or in less than its `couplingTime`. Where it
 * states none, the default holds only for what a decision or a cancellation brought about.
 */
export const couplingNotPossible: TripRule = {
  kind: 'coupling-not-possible',
  lacks(run, { facts }) {
    return shuntsOf(run).some(
      ({ call }) => facts.stations.get(run.trip.stations[call])?.coupling === undefined,
    )
      ? {
          en: 'a change of composition at a station that does not say whether it allows one',
          nl: 'een wijziging van samenstelling op een station waarvan niet bekend is of dat kan',
        }
      : undefined;
  },
  check: (run, forecast, { facts, settings }) =>
    shuntsOf(run).flatMap(({ call, joins, seconds, pieces, cause }): Finding[] => {
      const { trip } = run;
      const station = trip.stations[call];
      const { coupling, couplingTime = cause.kind === 'plan' ? 0 : settings.couplingSeconds } =
        facts.stations.get(station) ?? {};
      const forbidden = coupling === false;
      if (!forbidden && seconds >= couplingTime) return [];
      return [
        {
          key: `${run.key}\n${call}`,
          severity: forbidden ? 'critical' : 'major',
          station,
          dueAt: run.planned[departureFrom(call)],
          trips: [trip.trip],
          pieces,
          shortfall: forbidden ? undefined : Math.round(couplingTime - seconds),
          cause,
          endsAt: forecast.times[departureFrom(call)],
          explain: {
            en: (say) =>
              `${say.train(trip)} is ${joins ? 'coupled' : 'split'} at ${say.station(station)}, ` +
              (forbidden
                ? 'where that is not possible.'
                : `which takes ${say.duration(couplingTime)}, and has ${say.duration(seconds)}.`),
            nl: (say) =>
              `Trein ${say.train(trip)} wordt in ${say.station(station)} ${joins ? 'gecombineerd' : 'gesplitst'}, ` +
              (forbidden
                ? 'waar dat niet kan.'
                : `wat ${say.duration(couplingTime)} kost, en heeft ${say.duration(seconds)}.`),
          },
          arithmetic: (say) =>
            forbidden
              ? []
              : [
                  [{ en: 'Coupling time', nl: 'Koppeltijd' }, say.duration(couplingTime)],
                  [{ en: 'Time at the station', nl: 'Tijd op het station' }, say.signed(-seconds)],
                  [{ en: 'Short by', nl: 'Tekort' }, say.duration(couplingTime - seconds)],
                ],
        },
      ];
    }),
};

function shuntsOf(run: Run): Shunt[] {
  if (run.pieces.length < 2) return [];
  const shunts: Shunt[] = [];
  const add = (call: number, joins: boolean, portions: readonly Portion[]): void => {
    if (portions.length < 2) return;
    const dwell = run.planned[departureFrom(call)] - run.planned[arrivalAt(call)];
    const gaps = portions.map(({ link, staysOn }) =>
      link ? link.b.departure - link.a.arrival : staysOn ? dwell : Infinity,
    );
    const pieces = portions.flatMap((portion) => portion.pieces);
    const linked = portions.find(({ link }) => link && link.cause.kind !== 'plan')?.link?.cause;
    const cause = linked ?? (portions.some(({ link }) => !link) ? formationCause(pieces, run.cuts) : PLAN);
    shunts.push({ call, joins, seconds: Math.min(...gaps), pieces, cause });
  };
  for (const call of new Set(run.pieces.map(({ to }) => to))) add(call, false, portionsAfter(run, call));
  for (const call of new Set(run.pieces.map(({ from }) => from))) add(call, true, portionsBefore(run, call));
  return shunts;
}
