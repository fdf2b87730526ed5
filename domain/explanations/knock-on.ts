import { type Cause, sameCause } from '../conflict.ts';
import { causeAt, forecastArrival, waitCause, waitSeconds } from '../derived/forecast.ts';
import { destinationOf } from '../derived/rotations.ts';
import type { Forecast, Link, Piece, Run } from '../derived/types.ts';
import { arrivalAt, departureFrom } from '../facts/calls.ts';
import { NO_PROGRESS } from '../facts/progress.ts';
import type { Timing } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import type { Words } from '../rules/words.ts';
import type { Seconds } from '../time.ts';
import type { Evidence, Step } from './step.ts';

/** One trip on a delay's way. */
export interface Stage {
  /** Why it is late. */
  readonly cause?: Cause;
  /** The link that holds it up. */
  readonly link?: Link;
  /** The report or actual in force. */
  readonly evidence?: Evidence;
  readonly steps: readonly Step[];
}

/** Follows the forecast of a moment back to where its delay began. The first stage is that moment's. */
export function stagesOf(
  railway: Railway,
  say: Words,
  tripKey: string,
  moment: number,
  piece?: Piece,
): Stage[] {
  const run = railway.runs.get(tripKey);
  const forecast = railway.forecasts.get(tripKey);
  if (!run || !forecast) return [];
  const delay = forecast.times[moment] - run.planned[moment];
  const cause = delay === 0 ? undefined : causeAt(railway, run, forecast, moment);
  const evidence = evidenceAt(railway, say, run, moment);
  const held = longestWait(railway, run, moment);
  if (delay <= 0 || !held || !(held.wait >= delay || sameCause(held.cause, cause))) {
    return [{ cause, evidence, steps: evidence ? [evidence] : [] }];
  }

  const { link, wait } = held;
  const steps = [waiting(say, link, wait, railway.forecasts.get(link.a.tripKey))];
  if (evidence && wait !== delay) steps.push(evidence);
  if (piece && piece.rotation !== link.b.rotation) steps.push(coupled(say, piece, forecast));
  return [
    { cause, link, evidence, steps },
    ...stagesOf(railway, say, link.a.tripKey, arrivalAt(link.a.to), link.a),
  ];
}

function longestWait({ forecasts }: Railway, run: Run, moment: number) {
  return run.holds
    .filter(
      ({ b }) =>
        departureFrom(b.from) <= moment && !run.formations.slice(b.from, moment >> 1).includes(undefined),
    )
    .map((link) => {
      const inbound = forecasts.get(link.a.tripKey);
      return { link, wait: waitSeconds(link, inbound), cause: waitCause(link, inbound) };
    })
    .filter(({ wait }) => wait > 0)
    .sort((a, b) => b.wait - a.wait)
    .at(0);
}

function waiting(say: Words, link: Link, wait: Seconds, inbound: Forecast | undefined): Step {
  const { a, b, turnSeconds } = link;
  const [who, station, turn] = [say.who(a), say.station(destinationOf(a)), say.duration(turnSeconds)];
  const when = say.forecast(forecastArrival(a, inbound), a.arrival);
  return {
    trip: b.tripKey,
    text: {
      en:
        `${who} reaches ${station} on ${say.train(a.trip)} at ${when} and ` +
        `${link.through ? 'runs through' : `needs ${turn} to ${a.crew ? 'change' : 'turn'}`}, which holds ${say.train(b.trip)} up by ` +
        `${say.duration(wait)}.`,
      nl:
        `${who} komt met trein ${say.train(a.trip)} om ${when} aan in ${station} en ` +
        `${link.through ? 'rijdt door' : `heeft ${turn} ${a.crew ? 'overgangstijd' : 'keertijd'} nodig`}, waardoor trein ${say.train(b.trip)} ` +
        `${say.duration(wait)} vertraging oploopt.`,
    },
  };
}

function coupled(say: Words, piece: Piece, forecast: Forecast): Step {
  const [who, train, station] = [say.who(piece), say.train(piece.trip), say.station(destinationOf(piece))];
  const when = say.forecast(forecastArrival(piece, forecast), piece.arrival);
  return {
    trip: piece.tripKey,
    text: {
      en: `${who} ${piece.crew ? 'drives' : 'also runs in'} ${train}, and so reaches ${station} at ${when}.`,
      nl: `${who} rijdt ${piece.crew ? '' : 'ook in '}trein ${train}, en komt daardoor om ${when} aan in ${station}.`,
    },
  };
}

/** The report or actual that the forecast of a moment takes its own delay from. */
function evidenceAt({ facts }: Railway, say: Words, run: Run, moment: number): Evidence | undefined {
  const { reports, actuals } = facts.progress.get(run.key) ?? NO_PROGRESS;
  const next = actuals.find((actual) => actual.moment >= moment);
  const actual = actuals.findLast((other) => !next || other.moment === next.moment);
  const report = reports
    .filter((other) => !next && other.moment <= moment)
    .sort((a, b) => a.at - b.at)
    .at(-1);
  const stands =
    report &&
    (!actual || report.at > actual.at || (report.moment > actual.moment && report.delay > actual.delay));
  const timing = stands ? report : actual;
  if (!timing) return undefined;
  const { at, source } = timing;
  const text = stands ? reported(say, run, timing) : seen(say, run, timing);
  return { text, at, source, trip: run.key, is: { kind: 'delay', id: run.trip.trip } };
}

function reported(say: Words, { trip, planned }: Run, timing: Timing): Step['text'] {
  const moment = Math.max(timing.moment, departureFrom(0));
  const delay = trip.times[moment] + timing.delay - planned[moment];
  const [train, station] = [say.train(trip), say.station(trip.stations[moment >> 1])];
  return {
    en: `${train} is reported ${delay > 0 ? `${say.duration(delay)} late` : 'on time'} at ${station}.`,
    nl: `Trein ${train} is in ${station} ${delay > 0 ? `met ${say.duration(delay)} vertraging` : 'op tijd'} gemeld.`,
  };
}

function seen(say: Words, { trip, planned }: Run, { moment, delay }: Timing): Step['text'] {
  const [train, station] = [say.train(trip), say.station(trip.stations[moment >> 1])];
  const when = say.forecast(trip.times[moment] + delay, planned[moment]);
  return moment === departureFrom(moment >> 1)
    ? {
        en: `${train} left ${station} at ${when}.`,
        nl: `Trein ${train} is om ${when} uit ${station} vertrokken.`,
      }
    : {
        en: `${train} reached ${station} at ${when}.`,
        nl: `Trein ${train} is om ${when} in ${station} aangekomen.`,
      };
}
