import { arrivalAt, departureFrom } from '../facts/calls.ts';
import type { Blockage } from '../facts/types.ts';
import type { Seconds } from '../time.ts';
import { onHop } from './hops.ts';
import { naming } from './lacks.ts';
import { type Finding, type Line, NOTHING, type TripRule } from './rule.ts';
import type { Words } from './words.ts';

/** A running hop uses blocked track, and its forecast from departure to arrival overlaps the blockage. */
export const blockedRoute: TripRule = {
  kind: 'blocked-route',
  timed: true,
  unchecked: ({ facts, closures }, now) =>
    naming(
      { en: 'No known track for blockage', nl: 'Geen baanvak bekend voor versperring' },
      facts.blockages
        .query(facts.blockages.where.lifted.is('=', false))
        .flatMap(([id, { platform, end = Infinity }]) =>
          !platform && end > now && closures.get(id)?.covers.length === 0 ? id : [],
        ),
    ),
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
        explain: {
          en: (say) =>
            `${say.train(trip)} runs from ${say.station(trip.stations[hop])} at ${say.time(departure)} to ` +
            `${say.station(trip.stations[hop + 1])} at ${say.time(arrival)}, but ${closed(say, blockage)}.`,
          nl: (say) =>
            `Trein ${say.train(trip)} rijdt van ${say.station(trip.stations[hop])} (${say.time(departure)}) naar ` +
            `${say.station(trip.stations[hop + 1])} (${say.time(arrival)}), maar ${versperd(say, blockage)}.`,
        },
        arithmetic: (say) => overlap(say, departure, arrival, blockage),
      };
      findings = [...findings, finding];
    }
    return findings;
  },
};

export function closed(say: Words, { from, to, start, end, text }: Blockage): string {
  const what =
    to === undefined ? say.station(from) : `the line from ${say.station(from)} to ${say.station(to)}`;
  const until = end === undefined ? 'further notice' : say.time(end);
  return `${what} is closed from ${say.time(start)} until ${until}${text ? ` (${text})` : ''}`;
}

export function versperd(say: Words, { from, to, start, end, text }: Blockage): string {
  const what = to === undefined ? say.station(from) : `het baanvak ${say.station(from)} – ${say.station(to)}`;
  const until = end === undefined ? 'nader order' : say.time(end);
  return `${what} is versperd van ${say.time(start)} tot ${until}${text ? ` (${text})` : ''}`;
}

function overlap(
  say: Words,
  departure: Seconds,
  arrival: Seconds,
  { start, end = Infinity }: Blockage,
): Line[] {
  const [from, to] = [Math.max(departure, start), Math.min(arrival, end)];
  return [
    [
      to === arrival
        ? { en: 'Forecast arrival', nl: 'Verwachte aankomst' }
        : { en: 'End of the blockage', nl: 'Einde versperring' },
      say.time(to),
    ],
    [
      from === departure
        ? { en: 'Forecast departure', nl: 'Verwacht vertrek' }
        : { en: 'Start of the blockage', nl: 'Begin versperring' },
      `− ${say.time(from)}`,
    ],
    [{ en: 'Overlap with the blockage', nl: 'Overlap met de versperring' }, say.duration(to - from)],
  ];
}
