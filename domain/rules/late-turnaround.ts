import type { Severity } from '../conflict.ts';
import { forecastArrival, waitCause, waitSeconds } from '../derived/forecast.ts';
import { destinationOf } from '../derived/rotations.ts';
import type { Settings } from '../settings.ts';
import type { Seconds } from '../time.ts';
import { lessDeparture, plannedArrival, plusDelay } from './lines.ts';
import { eachWait, lacksCirculation } from './links.ts';
import type { TripRule } from './rule.ts';

/** The unit comes in too late to turn and leave on time. */
export const lateTurnaround: TripRule = {
  kind: 'late-turnaround',
  timed: true,
  lacks: lacksCirculation,
  check: eachWait('unit', (link, { forecasts, settings }) => {
    const { a, b } = link;
    const inbound = forecasts.get(a.tripKey);
    const wait = waitSeconds(link, inbound);
    if (link.through || wait < settings.toleranceSeconds) return;
    const arrival = forecastArrival(a, inbound);
    return {
      severity: severityOf(wait, settings),
      shortfall: Math.round(wait),
      cause: waitCause(link, inbound),
      delayed: a,
      explain: {
        en: (say) =>
          `${say.who(a)} reaches ${say.station(destinationOf(a))} on ${say.train(a.trip)} at ` +
          `${say.forecast(arrival, a.arrival)}, needs ${say.duration(link.turnSeconds)} to ` +
          `turn, and ${say.train(b.trip)} leaves at ${say.time(b.departure)}: ${say.duration(wait)} short.`,
        nl: (say) =>
          `${say.who(a)} komt met trein ${say.train(a.trip)} om ${say.forecast(arrival, a.arrival)} aan in ` +
          `${say.station(destinationOf(a))}, heeft ${say.duration(link.turnSeconds)} keertijd nodig, en trein ` +
          `${say.train(b.trip)} vertrekt om ${say.time(b.departure)}: ${say.duration(wait)} te kort.`,
      },
      arithmetic: (say) => [
        plannedArrival(say, a),
        plusDelay(say, a, arrival),
        [{ en: 'Turn time', nl: 'Keertijd' }, say.signed(link.turnSeconds)],
        lessDeparture(say, b),
        [{ en: 'Short by', nl: 'Tekort' }, say.duration(wait)],
      ],
    };
  }),
};

export function severityOf(wait: Seconds, { majorSeconds, criticalSeconds }: Settings): Severity {
  if (wait >= criticalSeconds) return 'critical';
  return wait >= majorSeconds ? 'major' : 'minor';
}
