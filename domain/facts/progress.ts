import type { EventOf } from '../events/schemas.ts';
import { Refusal } from '../refusal.ts';
import { DAY, type Seconds, toSeconds } from '../time.ts';
import { arrivalAt, departureFrom, findCall, requireCall, visitOf } from './calls.ts';
import { record, sourced } from './history.ts';
import type { Facts } from './maps.ts';
import type { Applied } from './subjects.ts';
import type { Progress, Sourced, Timing, Trip } from './types.ts';

export const NO_PROGRESS: Progress = { reports: [], actuals: [], updates: undefined };

export function timing({ at, id, source, cause }: Sourced, moment: number, delay: Seconds): Timing {
  return { at, id, source, cause, moment, delay };
}

export function withTiming(list: readonly Timing[], fact: Timing): Timing[] {
  const { moment, at } = fact;
  if (list.length === 0 || list[list.length - 1].moment < moment) return list.toSpliced(list.length, 0, fact);
  return record(
    list,
    fact,
    (other) => other.moment < moment || (other.moment === moment && other.at <= at),
    (other) => other.moment === moment,
  );
}

/** How long after its planned moment a written time is. */
export function delayOf(trip: Trip, moment: number, field: string, time: string): Seconds {
  const delay = toSeconds(time) - trip.times[moment];
  if (Math.abs(delay) <= 7 * DAY) return delay;
  throw new Refusal(`${field} is more than 7 days from the plan of trip ${trip.trip} of ${trip.date}`);
}

export function reportDelay(
  facts: Facts,
  event: EventOf<'trip.delayed'>,
  trip: Trip,
  key: string,
  at: Seconds,
): Applied {
  const call = requireCall(trip, 'call', event.call ?? 0);
  const old = facts.progress.get(key) ?? NO_PROGRESS;
  const origin = sourced(event, at);
  const planned = trip.retimings?.findLast((retiming) => retiming.at <= at)?.times ?? trip.times;
  const report = (moment: number, delay: Seconds): Timing =>
    timing(origin, moment, planned[moment] + delay - trip.times[moment]);

  // A retiming moves the first call's departure alone, and a delay there is a delay to that departure.
  const arrival = report(call === 0 ? departureFrom(0) : arrivalAt(call), event.delay);
  let reports = withTiming(old.reports, timing(origin, arrivalAt(call), arrival.delay));
  if (event.departureDelay != null) {
    reports = withTiming(reports, report(departureFrom(call), event.departureDelay));
  }
  facts.progress.set(key, { reports, actuals: old.actuals, updates: old.updates });
  return !old.reports.some((other) => other.moment <= arrivalAt(call) && other.at > at);
}

export function reportActual(
  facts: Facts,
  event: EventOf<'trip.arrived' | 'trip.departed'>,
  trip: Trip,
  key: string,
  at: Seconds,
): Applied {
  const call = requireCall(trip, 'call', event.call);
  const moment = event.type === 'trip.arrived' ? arrivalAt(call) : departureFrom(call);
  const old = facts.progress.get(key) ?? NO_PROGRESS;
  const actual = timing(sourced(event, at), moment, delayOf(trip, moment, 'time', event.time));
  const actuals = withTiming(old.actuals, actual);
  facts.progress.set(key, { reports: old.reports, actuals, updates: old.updates });
  return actuals.findLast((other) => other.moment === moment) === actual;
}

/** Carries reports and actuals over to a trip's new calls. A report keeps its delay, an actual its time. */
export function moveProgress(facts: Facts, key: string, old: Trip, trip: Trip): void {
  const progress = facts.progress.get(key);
  if (!progress) return;
  const move = (list: readonly Timing[], keepsTime: boolean): Timing[] =>
    list.reduce<Timing[]>((moved, fact) => {
      const call = findCall(trip, visitOf(old, fact.moment >> 1));
      if (call < 0) return moved;
      const moment = arrivalAt(call) + (fact.moment % 2);
      const shift = keepsTime ? trip.times[moment] - old.times[fact.moment] : 0;
      return withTiming(moved, timing(fact, moment, fact.delay - shift));
    }, []);
  facts.progress.set(key, {
    ...progress,
    reports: move(progress.reports, false),
    actuals: move(progress.actuals, true),
  });
}
