import { arrivalAt, departureFrom } from '../facts/calls.ts';
import { onHop } from './hops.ts';
import type { Finding, TripRule } from './rule.ts';

/** Running hops have no duty: one conflict for each longest stretch of them. */
export const uncoveredLeg: TripRule = {
  kind: 'uncovered-leg',
  check(run, forecast) {
    const { trip, planned, formations } = run;
    const uncovered = (hop: number): boolean => formations[hop]?.pieces.length === 0;
    const findings: Finding[] = [];
    for (let from = 0; from < formations.length; from++) {
      if (!uncovered(from) || (from > 0 && uncovered(from - 1))) continue;
      let to = from + 1;
      while (uncovered(to)) to++;
      findings.push({
        ...onHop(run, forecast, from),
        key: `${run.key}\n${from}`,
        severity: 'critical',
        endsAt: forecast.times[arrivalAt(to)],
        explain: {
          en: (say) =>
            `No duty runs ${say.train(trip)} from ${say.station(trip.stations[from])} at ` +
            `${say.time(planned[departureFrom(from)])} to ${say.station(trip.stations[to])} at ` +
            `${say.time(planned[arrivalAt(to)])}.`,
          nl: (say) =>
            `Trein ${say.train(trip)} heeft geen materieeldienst van ${say.station(trip.stations[from])} ` +
            `(${say.time(planned[departureFrom(from)])}) tot ${say.station(trip.stations[to])} ` +
            `(${say.time(planned[arrivalAt(to)])}).`,
        },
      });
    }
    return findings;
  },
};
