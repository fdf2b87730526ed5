import type { Severity } from '../conflict.ts';
import { forecastArrival, waitCause, waitSeconds } from '../derived/forecast.ts';
import { destinationOf } from '../derived/rotations.ts';
import { MINUTE, type Seconds } from '../time.ts';
import { eachLink, lacksCirculation } from './links.ts';
import type { TripRule } from './rule.ts';

/** The unit comes in too late to turn and leave on time. */
export const lateTurnaround: TripRule = {
  kind: 'late-turnaround',
  timed: true,
  lacks: lacksCirculation,
  check: eachLink((link, { forecasts, settings }) => {
    const { a, b } = link;
    const inbound = forecasts.get(a.tripKey);
    const wait = waitSeconds(link, inbound);
    if (link.through || wait < settings.toleranceSeconds) return;
    return {
      severity: severityOf(wait),
      shortfall: Math.round(wait),
      cause: waitCause(link, inbound),
      explain: (say) =>
        `${say.who(a)} reaches ${say.station(destinationOf(a))} on ${say.train(a.trip)} at ` +
        `${say.forecast(forecastArrival(a, inbound), a.arrival)}, needs ${say.duration(link.turnSeconds)} to ` +
        `turn, and ${say.train(b.trip)} leaves at ${say.time(b.departure)}: ${say.duration(wait)} short.`,
    };
  }),
};

function severityOf(wait: Seconds): Severity {
  if (wait >= 15 * MINUTE) return 'critical';
  return wait >= 3 * MINUTE ? 'major' : 'minor';
}
