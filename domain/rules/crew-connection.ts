import { forecastArrival, waitCause, waitSeconds } from '../derived/forecast.ts';
import { destinationOf, originOf } from '../derived/rotations.ts';
import type { Link } from '../derived/types.ts';
import type { Railway } from '../railway.ts';
import { severityOf } from './late-turnaround.ts';
import { lessDeparture, plannedArrival, plusDelay } from './lines.ts';
import { eachWait, type LinkFinding, onLink } from './links.ts';
import type { TripRule } from './rule.ts';

/** A driver who changes trains comes in too late. One who stays on a unit shares its conflict. */
export const crewConnection: TripRule = {
  kind: 'crew-connection',
  timed: true,
  lacks: ({ drivers, pieces }) =>
    drivers.length === 0 && pieces.length > 0
      ? { en: 'no crew duty', nl: 'geen personeelsdienst' }
      : undefined,
  check: eachWait('driver', tooLate),
};

/** The same where the driver cannot make it, whatever the forecast. */
export const crewBreak: TripRule = {
  kind: 'crew-connection',
  check: (run, forecast, railway) =>
    run.crewLinks.flatMap((link) => {
      if (link.sound || link.unseen) return [];
      return onLink(
        run,
        forecast,
        link,
        link.overlaps ? (tooLate(link, railway) as LinkFinding) : elsewhere(link),
      );
    }),
};

function tooLate(link: Link, { forecasts, settings }: Railway): LinkFinding | undefined {
  const { a, b, overlaps } = link;
  const inbound = forecasts.get(a.tripKey);
  // An overlap is a fault of the plan, as a double booking is, whatever the forecast.
  const arrival = overlaps ? a.arrival : forecastArrival(a, inbound);
  const needed = overlaps ? 0 : link.turnSeconds;
  const wait = overlaps ? arrival - b.departure : waitSeconds(link, inbound);
  if (!overlaps && (link.through || wait < settings.toleranceSeconds)) return undefined;
  return {
    severity: overlaps ? 'critical' : severityOf(wait, settings),
    shortfall: Math.round(wait),
    cause: overlaps ? link.cause : waitCause(link, inbound),
    delayed: overlaps ? undefined : a,
    explain: {
      en: (say) =>
        `${say.who(a)} reaches ${say.station(destinationOf(a))} on ${say.train(a.trip)} at ${say.forecast(arrival, a.arrival)}, needs ` +
        `${say.duration(needed)} to change, and ${say.train(b.trip)} leaves at ${say.time(b.departure)}: ${say.duration(wait)} short.`,
      nl: (say) =>
        `${say.who(a)} komt met trein ${say.train(a.trip)} om ${say.forecast(arrival, a.arrival)} aan in ${say.station(destinationOf(a))}, heeft ` +
        `${say.duration(needed)} overgangstijd nodig, en trein ${say.train(b.trip)} vertrekt om ${say.time(b.departure)}: ${say.duration(wait)} te kort.`,
    },
    arithmetic: (say) => [
      plannedArrival(say, a),
      plusDelay(say, a, arrival),
      [{ en: 'Time to change', nl: 'Overgangstijd' }, say.signed(needed)],
      lessDeparture(say, b),
      [{ en: 'Short by', nl: 'Tekort' }, say.duration(wait)],
    ],
  };
}

function elsewhere({ a, b, cause }: Link): LinkFinding {
  return {
    severity: 'critical',
    cause,
    explain: {
      en: (say) =>
        `${say.who(a)} gets no further than ${say.station(destinationOf(a))} on ${say.train(a.trip)}, but must take ` +
        `${say.train(b.trip)} from ${say.station(originOf(b))} at ${say.time(b.departure)}.`,
      nl: (say) =>
        `${say.who(a)} komt met trein ${say.train(a.trip)} niet verder dan ${say.station(destinationOf(a))}, maar moet om ` +
        `${say.time(b.departure)} trein ${say.train(b.trip)} rijden vanuit ${say.station(originOf(b))}.`,
    },
  };
}
