import { range } from './calls.ts';
import { departure } from './rotations.ts';

/** The latest moment that has an actual, or -1. */
export const lastActual = (trip) => trip.actuals.findLastIndex(Boolean);

const actualDelay = (trip, moment) => trip.actuals[moment].time - trip.published[moment];

function reportedDelay(trip, moment) {
  const last = lastActual(trip);
  const report = trip.reports
    .filter((each) => each.moment <= moment)
    .sort((a, b) => a.at - b.at || a.moment - b.moment)
    .at(-1);
  if (last < 0) return report?.delay ?? -Infinity;
  if (!report) return actualDelay(trip, last);
  if (report.at > trip.actuals[last].at) return report.delay;
  return report.moment > last ? Math.max(report.delay, actualDelay(trip, last)) : actualDelay(trip, last);
}

/** Delays count from the published times, and a retimed plan is a floor. */
export function forecaster(links) {
  const known = new Map();
  const ready = ({ a, turn }) => forecast(a.trip, 2 * a.to) + turn;

  function compute(trip, moment) {
    if (moment <= lastActual(trip)) {
      const next = trip.actuals.findIndex((actual, index) => actual && index >= moment);
      return trip.planned[moment] + trip.actuals[next].time - trip.planned[next];
    }
    const waits = links
      .filter(({ b, knocksOn }) => knocksOn && b.trip === trip)
      .filter(({ b }) => lastActual(trip) < 2 * b.from + 1 && 2 * b.from + 1 <= moment)
      .filter(({ b }) => range(b.from, moment >> 1).every((hop) => trip.running.includes(hop)))
      .filter((link) => ready(link) > departure(link.b))
      .map((link) => ready(link) - trip.published[2 * link.b.from + 1]);
    const delay = Math.max(reportedDelay(trip, moment), ...waits);
    return Math.max(trip.planned[moment], trip.published[moment] + delay);
  }

  function forecast(trip, moment) {
    const key = `${trip.key} ${moment}`;
    if (!known.has(key)) known.set(key, compute(trip, moment));
    return known.get(key);
  }

  return { forecast, ready };
}
