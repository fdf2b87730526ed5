import { platformOf, reaches } from '../derived/occupation.ts';
import type { Formation, Run } from '../derived/types.ts';
import { causeOfChange, platformChange } from '../facts/alterations.ts';
import { departureFrom } from '../facts/calls.ts';
import type { Railway } from '../railway.ts';
import { formationCause } from './hops.ts';
import { figures } from './lines.ts';
import type { Finding, Line, TripRule } from './rule.ts';
import { total } from './words.ts';

/** At a stop, the train on the running hop before or after it is longer than its platform. */
export const tooLong: TripRule = {
  kind: 'too-long',
  lacks(run, railway) {
    const stops = stopsOf(run);
    if (stops.some((call) => platformLength(railway, run, call) === undefined)) {
      return {
        en: 'a stop with no platform, or no platform length',
        nl: 'een stop zonder spoor of perronlengte',
      };
    }
    const unknown = stops.length > 0 && run.pieces.some(({ type }) => type?.length === undefined);
    return unknown ? { en: 'a unit of unknown length', nl: 'materieel van onbekende lengte' } : undefined;
  },
  check(run, forecast, railway) {
    const { trip, formations } = run;
    const findings: Finding[] = [];
    if (run.pieces.every(({ type }) => type?.length === undefined)) return findings;
    const whole = total(run.pieces.map(({ type }) => type?.length ?? 0));
    for (const call of stopsOf(run)) {
      const length = platformLength(railway, run, call) ?? Infinity;
      if (whole <= length) continue;
      const [before, after] = [call > 0 ? formations[call - 1] : undefined, formations[call]];
      const train = before !== after && total(lengths(before)) > total(lengths(after)) ? before : after;
      const shortfall = total([...lengths(train), -length]);
      if (!train || shortfall <= 0) continue;
      const platform = platformOf(railway, run, call);
      const change = platformChange(railway.facts, run.key, call);
      findings.push({
        key: `${run.key}\n${call}`,
        severity: 'major',
        station: trip.stations[call],
        dueAt: run.planned[departureFrom(call)],
        trips: [trip.trip],
        pieces: train.pieces,
        shortfall,
        cause: change ? causeOfChange(change, trip) : formationCause(train.pieces),
        endsAt: forecast.times[departureFrom(call)],
        explain: {
          en: (say) =>
            `${say.train(trip)} is ${say.sum(lengths(train))} m long at ${say.station(trip.stations[call])}, ` +
            `and platform ${platform} is ${length} m: ${shortfall} m too long.`,
          nl: (say) =>
            `Trein ${say.train(trip)} is in ${say.station(trip.stations[call])} ${say.sum(lengths(train))} m lang, ` +
            `en het perron van spoor ${platform} is ${say.number(length)} m: ${say.number(shortfall)} m te lang.`,
        },
        arithmetic: (say) => [
          ...figures(say, train.pieces, 'length').map(
            ([unit, metres], index): Line => [unit, `${index > 0 ? '+ ' : ''}${say.number(metres)} m`],
          ),
          [{ en: `Platform ${platform}`, nl: `Perron van spoor ${platform}` }, `− ${say.number(length)} m`],
          [{ en: 'Too long by', nl: 'Te lang' }, `${say.number(shortfall)} m`],
        ],
      });
    }
    return findings;
  },
};

/** The calls at which passengers get on or off a train that runs. */
function stopsOf(run: Run): number[] {
  const { stations, passes, empty } = run.trip;
  const stops: number[] = [];
  for (let call = 0; call < stations.length && !empty; call++)
    if (reaches(run, call) && !passes?.includes(call)) stops.push(call);
  return stops;
}

function lengths(formation: Formation | undefined): number[] {
  return formation?.types.map((type) => type?.length).filter((length) => length !== undefined) ?? [];
}

function platformLength(railway: Railway, run: Run, call: number): number | undefined {
  const platform = platformOf(railway, run, call);
  const platforms = railway.facts.stations.get(run.trip.stations[call])?.platforms;
  return platforms?.find((each) => each.platform === platform)?.length;
}
