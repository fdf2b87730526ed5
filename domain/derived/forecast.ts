import type { Cause } from '../conflict.ts';
import { arrivalAt, departureFrom } from '../facts/calls.ts';
import { NO_PROGRESS } from '../facts/progress.ts';
import type { Progress, Timing } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import type { Seconds } from '../time.ts';
import type { Forecast, Link, Piece, Run, Wait } from './types.ts';

const PUNCTUAL: Forecast['lateness'] = [];
const NO_WAITS: readonly Wait[] = [];

export function forecastArrival(piece: Piece, forecast: Forecast | undefined): Seconds {
  return forecast?.times[arrivalAt(piece.to)] ?? piece.arrival;
}

/** Infinity until an actual shows that it has arrived. */
export function actualArrival(piece: Piece, forecast: Forecast | undefined): Seconds {
  return forecast && forecast.lastActual >= arrivalAt(piece.to) ? forecastArrival(piece, forecast) : Infinity;
}

export function forecastDeparture(piece: Piece, forecast: Forecast | undefined): Seconds {
  return forecast?.times[departureFrom(piece.from)] ?? piece.departure;
}

export function latenessCause(piece: Piece, forecast: Forecast | undefined): Cause | undefined {
  return forecast?.lateness.find(({ call }) => call === piece.to)?.cause;
}

/** How long `b` must wait for its unit, given the forecast of `a`'s trip. Negative where there is slack. */
export function waitSeconds(link: Link, forecast: Forecast | undefined): Seconds {
  return link.knocksOn ? forecastArrival(link.a, forecast) + link.turnSeconds - link.b.departure : -Infinity;
}

/** A wait follows from `a`'s delay, unless most of it would be there even if `a` were on time. */
export function waitCause(link: Link, forecast: Forecast | undefined): Cause {
  const delay = forecastArrival(link.a, forecast) - link.a.arrival;
  return (2 * delay >= waitSeconds(link, forecast) && latenessCause(link.a, forecast)) || link.cause;
}

/**
 * Every delay here counts from the trip's times before retiming, and the planned times are a floor.
 * So a retiming absorbs the delay that it accepts, and does not add to it.
 */
export function forecastOf(railway: Railway, run: Run, waits: readonly Wait[]): Forecast {
  const progress = railway.facts.progress.get(run.key) ?? NO_PROGRESS;
  const { reports, actuals } = progress;
  const { planned, trip } = run;
  const last = actuals.length > 0 ? actuals[actuals.length - 1] : undefined;
  const lastActual = last?.moment ?? -1;
  if (!last && reports.length === 0 && waits.length === 0)
    return { waits, times: planned, lastActual, lateness: PUNCTUAL };

  const times = planned.slice();
  let moment = 0;
  for (let index = 0; index < actuals.length; index++) {
    const actual = actuals[index];
    if (index + 1 < actuals.length && actuals[index + 1].moment === actual.moment) continue;
    for (; moment < actual.moment; moment++) {
      const shift = planned[actual.moment] - trip.times[actual.moment];
      times[moment] = planned[moment] + actual.delay - shift;
    }
    times[moment] = trip.times[moment++] + actual.delay;
  }

  let newest: Timing | undefined;
  for (let next = 0; moment < times.length; moment++) {
    for (; next < reports.length && reports[next].moment <= moment; next++) {
      if (!newest || reports[next].at >= newest.at) newest = reports[next];
    }
    let delay = reportedDelay(newest, last);
    for (const wait of waits) {
      if (lastActual < wait.first && wait.first <= moment && moment <= wait.last)
        delay = Math.max(delay, wait.delay);
    }
    times[moment] = Math.max(planned[moment], trip.times[moment] + delay);
  }

  let lateness = PUNCTUAL;
  for (const call of run.ends) {
    if (times[arrivalAt(call)] <= planned[arrivalAt(call)]) continue;
    const late = { call, cause: delayCause(run, progress, waits, times, arrivalAt(call)) };
    lateness = lateness.length > 0 ? [...lateness, late] : [late];
  }
  return { waits, times, lastActual, lateness };
}

function reportedDelay(report: Timing | undefined, actual: Timing | undefined): Seconds {
  if (!actual || (report && report.at > actual.at)) return report?.delay ?? -Infinity;
  return report && report.moment > actual.moment ? Math.max(report.delay, actual.delay) : actual.delay;
}

export function waitsOf({ forecasts }: Railway, run: Run): readonly Wait[] {
  let waits = NO_WAITS;
  for (const link of run.holds) {
    const inbound = forecasts.get(link.a.tripKey);
    const seconds = waitSeconds(link, inbound);
    if (seconds <= 0) continue;
    const first = departureFrom(link.b.from);
    const cancelled = run.formations.indexOf(undefined, link.b.from);
    waits = waits.toSpliced(waits.length, 0, {
      link,
      first,
      last: cancelled < 0 ? run.planned.length : arrivalAt(cancelled),
      delay: link.b.departure + seconds - run.trip.times[first],
      cause: waitCause(link, inbound),
    });
  }
  return waits;
}

/** Why a trip is late at any moment. */
export function causeAt(railway: Railway, run: Run, { times, waits }: Forecast, moment: number): Cause {
  return delayCause(run, railway.facts.progress.get(run.key) ?? NO_PROGRESS, waits, times, moment);
}

/** A wait that an actual has replaced still explains the delay, so an incident keeps its first late trip. */
function delayCause(
  { trip }: Run,
  { reports, actuals }: Progress,
  waits: readonly Wait[],
  times: readonly Seconds[],
  moment: number,
): Cause {
  let longest: Wait | undefined;
  for (const wait of waits) {
    if (wait.first <= moment && moment <= wait.last && wait.delay > (longest?.delay ?? 0)) longest = wait;
  }
  const delay = times[moment] - trip.times[moment];
  if (longest && longest.delay >= delay) return longest.cause;

  const named = newestWithCause(actuals, moment, newestWithCause(reports, moment, undefined));
  if (named?.cause) return named.cause;
  return longest && 2 * longest.delay >= delay ? longest.cause : { kind: 'delay', id: trip.trip };
}

function newestWithCause(
  timings: readonly Timing[],
  moment: number,
  rival: Timing | undefined,
): Timing | undefined {
  let named = rival;
  for (const fact of timings)
    if (fact.cause && fact.moment <= moment && !(named && named.at > fact.at)) named = fact;
  return named;
}
