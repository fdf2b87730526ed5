import { arrivalAt, departureFrom } from '../facts/calls.ts';
import type { Blockage } from '../facts/types.ts';
import { onHop } from './hops.ts';
import { type Finding, NOTHING, type TripRule } from './rule.ts';
import type { Words } from './words.ts';

/** A running hop uses blocked track, and its forecast from departure to arrival overlaps the blockage. */
export const blockedRoute: TripRule = {
  kind: 'blocked-route',
  timed: true,
  check(run, forecast) {
    const { trip } = run;
    let findings = NOTHING;
    for (const { hop, blockage } of run.obstacles) {
      const departure = forecast.times[departureFrom(hop)];
      const arrival = forecast.times[arrivalAt(hop + 1)];
      if (departure >= (blockage.end ?? Infinity) || arrival <= blockage.start) continue;
      const shared = onHop(run, forecast, hop);
      const finding: Finding = {
        ...shared,
        key: `${run.key}\n${blockage.blockage}`,
        severity: 'critical',
        cause: blockage.cause,
        until: { moment: arrivalAt(hop + 1), pieces: shared.pieces },
        explain: (say) =>
          `${say.train(trip)} runs from ${say.station(trip.stations[hop])} at ${say.time(departure)} to ` +
          `${say.station(trip.stations[hop + 1])} at ${say.time(arrival)}, but ${closed(say, blockage)}.`,
      };
      findings = [...findings, finding];
    }
    return findings;
  },
};

function closed(say: Words, { from, to, start, end, text }: Blockage): string {
  const what =
    to === undefined ? say.station(from) : `the line from ${say.station(from)} to ${say.station(to)}`;
  const until = end === undefined ? 'further notice' : say.time(end);
  return `${what} is closed from ${say.time(start)} until ${until}${text ? ` (${text})` : ''}`;
}
