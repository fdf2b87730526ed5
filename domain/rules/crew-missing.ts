import { PLAN } from '../conflict.ts';
import type { Driver, Run } from '../derived/types.ts';
import { arrivalAt, departureFrom, findRange, type Range } from '../facts/calls.ts';
import type { Railway } from '../railway.ts';
import { onHop } from './hops.ts';
import { type Finding, NOTHING, type TripRule } from './rule.ts';

/** Every driver of a running hop is unavailable for some of its forecast, or it had a driver and has none now. */
export const crewMissing: TripRule = {
  kind: 'crew-missing',
  timed: true,
  lacks(run, railway) {
    const crewed = [...run.drivers, ...formerlyCrewed(run, railway)];
    return run.formations.some((formation, hop) => formation && !crewed.some(covers(hop)))
      ? { en: 'no crew duty', nl: 'geen personeelsdienst' }
      : undefined;
  },
  check(run, forecast, railway) {
    if (!run.mayLackDriver) return NOTHING;
    const former = formerlyCrewed(run, railway);
    const { trip } = run;
    return run.formations.flatMap((formation, hop): Finding[] => {
      const [departure, arrival] = [forecast.times[departureFrom(hop)], forecast.times[arrivalAt(hop + 1)]];
      const absenceOf = ({ absences }: Driver) =>
        absences.find(({ start, end }) => departure < end && start < arrival);
      const drivers = run.drivers.filter(covers(hop));
      const [driver] = drivers;
      if (!formation || !(driver ? drivers.every(absenceOf) : former.some(covers(hop)))) return [];
      return [
        {
          ...onHop(run, forecast, hop),
          severity: 'critical',
          cause: (driver && absenceOf(driver)?.cause) ?? PLAN,
          explain: {
            en: (say) =>
              `${say.train(trip)} leaves ${say.station(trip.stations[hop])} at ${say.time(departure)} with no driver: ` +
              (driver
                ? `that of crew duty ${driver.crewDuty} is unavailable.`
                : 'no crew duty has it any more.'),
            nl: (say) =>
              `Trein ${say.train(trip)} heeft om ${say.time(departure)} in ${say.station(trip.stations[hop])} geen machinist: ` +
              (driver
                ? `die van dienst ${driver.crewDuty} is niet inzetbaar.`
                : 'de rit staat in geen dienst meer.'),
          },
        },
      ];
    });
  },
};

function covers(hop: number): (range: Range) => boolean {
  return ({ from, to }) => from <= hop && hop < to;
}

function formerlyCrewed({ key, trip }: Run, { facts }: Railway): Range[] {
  return facts.formerCrews.get(key)?.flatMap(({ from, to }) => findRange(trip, from, to) ?? []) ?? [];
}
