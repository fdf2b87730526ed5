import type { EventOf } from '../events/schemas.ts';
import { Refusal } from '../refusal.ts';
import { type Seconds, toSeconds, writtenOffset } from '../time.ts';
import { moveAlterations } from './alterations.ts';
import { arrivalAt, datedKey, departureFrom, plannedTimes, requireCall } from './calls.ts';
import type { Facts } from './maps.ts';
import { delayOf, moveProgress } from './progress.ts';
import { type Applied, decisionCause, remove, replace } from './subjects.ts';
import type { Trip } from './types.ts';

/** A trip remembers this many, to read a report that was overtaken by one against the times that it meant. */
const MAX_RETIMINGS = 20;

export function setTrip(facts: Facts, event: EventOf<'trip.set'>, at: Seconds): Applied {
  const key = datedKey(event.date, event.trip);
  const old = facts.trips.get(key);
  const definition = (trip: Trip): unknown => ({ ...trip, at: 0, offset: 0, retimings: undefined });
  const applied = replace(facts, facts.trips, key, tripOf(event, at), definition);
  const trip = facts.trips.get(key);
  if (old && trip && trip.times !== old.times) {
    moveProgress(facts, key, old, trip);
    moveAlterations(facts, key, old, trip);
  }
  return applied;
}

function tripOf(event: EventOf<'trip.set'>, at: Seconds): Trip {
  const { calls } = event;
  const written: string[] = [];
  const passes: number[] = [];
  calls.forEach(({ arrival, departure, pass }, call) => {
    written.push((arrival ?? departure) as string, (departure ?? arrival) as string);
    if (pass) passes.push(call);
  });
  return {
    at,
    trip: event.trip,
    date: event.date,
    stations: calls.map((call) => call.station),
    times: written.map((time) => toSeconds(time)),
    offset: writtenOffset(written[0]),
    number: event.number ?? undefined,
    line: event.line ?? undefined,
    empty: event.empty ?? false,
    seatsNeeded: event.seatsNeeded ?? undefined,
    continues: event.continues ?? undefined,
    platforms: calls.some((call) => call.platform != null)
      ? calls.map((call) => call.platform ?? undefined)
      : undefined,
    passes: passes.length > 0 ? passes : undefined,
    reversals: calls.some((call) => call.reverses != null)
      ? calls.map((call) => call.reverses ?? undefined)
      : undefined,
    orders: calls.some((call) => call.order != null)
      ? calls.map((call) => call.order ?? undefined)
      : undefined,
    retimings: undefined,
  };
}

export function removeTrip(facts: Facts, key: string, at: Seconds): Applied {
  if (!remove(facts, facts.trips, key, at)) return false;
  dropTrip(facts, key);
  return true;
}

/** Forgets a trip with its live facts. */
export function dropTrip(facts: Facts, key: string): void {
  for (const map of [facts.trips, facts.progress, facts.alterations, facts.statements]) map.delete(key);
}

export function retimeTrip(facts: Facts, event: EventOf<'trip.retimed'>, trip: Trip, key: string): Applied {
  const call = requireCall(trip, 'call', event.call);
  const moment = departureFrom(call);
  const planned = plannedTimes(trip);
  const departure = trip.times[moment] + delayOf(trip, moment, 'departure', event.departure);
  if (call > 0 && departure < planned[arrivalAt(call)]) {
    throw new Refusal(`departure is before the planned arrival at ${trip.stations[call]}`);
  }
  const shift = departure - planned[moment];
  const times = planned.map((time, index) => (index >= moment ? time + shift : Math.min(time, departure)));
  const retiming = {
    at: toSeconds(event.at),
    by: event.by ?? undefined,
    times,
    cause: decisionCause(event, trip.trip),
  };
  facts.trips.set(key, { ...trip, retimings: [...(trip.retimings ?? []), retiming].slice(-MAX_RETIMINGS) });
  return true;
}
