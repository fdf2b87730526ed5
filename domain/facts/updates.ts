import type { EventOf } from '../events/schemas.ts';
import type { Seconds } from '../time.ts';
import { cancellation, NO_ALTERATIONS, withCancellation } from './alterations.ts';
import { arrivalAt, departureFrom, requireCall } from './calls.ts';
import { sourced } from './history.ts';
import type { Facts } from './maps.ts';
import { delayOf, NO_PROGRESS, timing, withTiming } from './progress.ts';
import type { Applied } from './subjects.ts';
import type { Cancellation, Sourced, Timing, Trip } from './types.ts';

type Update = EventOf<'trip.updated'>;

/** An update's actuals count as known just before its predictions, which may then show a recovery. */
const JUST_BEFORE: Seconds = 0.001;

/** Replaces what a source has predicted and cancelled on a trip, and keeps what has happened. */
export function updateTrip(facts: Facts, event: Update, trip: Trip, key: string, at: Seconds): Applied {
  const { source } = event;
  const old = facts.progress.get(key) ?? NO_PROGRESS;
  const updates = old.updates ?? [];
  const origin = sourced(event, at);
  const listed = event.calls != null || event.cancelled != null;
  const predicted = timings(event, trip, origin, 'arrival', 'departure');
  const happened = timings(event, trip, { ...origin, at: at - JUST_BEFORE }, 'arrived', 'departed');
  if (updates.some((update) => update.source === source && update.at > at)) {
    // A newer update stands, but what this one saw happen stays, unless that one predicts it again.
    const stands = ({ moment }: Timing): boolean =>
      !old.reports.some(
        (fact) =>
          fact.source === source &&
          fact.moment <= moment &&
          trip.times[fact.moment] + fact.delay > fact.at &&
          fact.at > at,
      );
    facts.progress.set(key, { ...old, actuals: happened.filter(stands).reduce(withTiming, old.actuals) });
    return false;
  }
  const isPast = ({ moment, delay }: Timing): boolean => trip.times[moment] + delay <= at;
  const firstAhead = Math.min(...predicted.filter((fact) => !isPast(fact)).map(({ moment }) => moment));
  const outlasts = (fact: Timing): boolean => fact.source !== source || fact.at > at;

  const reports = old.reports.filter((fact) => outlasts(fact) || isPast(fact));
  const actuals = old.actuals.filter((fact) => outlasts(fact) || fact.moment < firstAhead);
  // An update that says nothing new keeps its stamps, so that it does not outrank a report made since.
  const [saidBefore, seenBefore] = [earlier(old.reports, predicted), earlier(old.actuals, happened)];
  const repeats = saidBefore.length === predicted.length && seenBefore.length === happened.length;
  facts.progress.set(key, {
    reports: (repeats ? saidBefore : predicted).reduce(withTiming, reports),
    actuals: (repeats ? seenBefore : happened).reduce(withTiming, actuals),
    updates: [...updates.filter((update) => update.source !== source), { source, at, listed }],
  });

  const alterations = facts.alterations.get(key) ?? NO_ALTERATIONS;
  const hasBegun = ({ from = 0 }: Cancellation): boolean => trip.times[departureFrom(from)] <= at;
  // Feeds drop the stops that are behind a train, and with them the skipped ones before its short start.
  const isLeftBehind = ({ to = Infinity }: Cancellation): boolean =>
    trip.times[arrivalAt(to)] <= at &&
    [...predicted, ...happened].every(({ moment }) => moment >= arrivalAt(to));
  const stated = (event.cancelled ?? []).map((range) => cancellation(trip, range, origin));
  const kept = alterations.cancellations.filter(
    (fact) => fact.source !== source || fact.at > at || (listed ? isLeftBehind(fact) : hasBegun(fact)),
  );
  const cancellations = stated.reduce(withCancellation, kept);
  if (cancellations.length + alterations.cancellations.length > 0) {
    facts.alterations.set(key, { ...alterations, cancellations });
  }
  return true;
}

/** The known facts that say the same as some of the stated ones. */
function earlier(known: readonly Timing[], stated: readonly Timing[]): Timing[] {
  return stated.flatMap(
    ({ source, moment, delay, id }) =>
      known.findLast(
        (fact) => fact.moment === moment && fact.delay === delay && fact.source === source && fact.id === id,
      ) ?? [],
  );
}

function timings(
  event: Update,
  trip: Trip,
  origin: Sourced,
  ...fields: ['arrival', 'departure'] | ['arrived', 'departed']
): Timing[] {
  return (event.calls ?? []).flatMap((entry, index) => {
    const call = requireCall(trip, `calls[${index}].call`, entry.call);
    return [arrivalAt(call), departureFrom(call)].flatMap((moment, side) => {
      const field = fields[side];
      const time = entry[field];
      return time == null
        ? []
        : timing(origin, moment, delayOf(trip, moment, `calls[${index}].${field}`, time));
    });
  });
}

/** Takes back whatever the event with this id said about a trip. */
export function retract(facts: Facts, key: string, id: string): void {
  const others = <Fact extends Sourced>(list: readonly Fact[]): Fact[] =>
    list.filter((fact) => fact.id !== id);
  const progress = facts.progress.get(key);
  if (progress) {
    facts.progress.set(key, {
      ...progress,
      reports: others(progress.reports),
      actuals: others(progress.actuals),
    });
  }
  const alterations = facts.alterations.get(key);
  if (alterations) {
    const { cancellations, platforms } = alterations;
    facts.alterations.set(key, { cancellations: others(cancellations), platforms: others(platforms) });
  }
}
