import type { EventOf } from '../events/schemas.ts';
import type { Seconds } from '../time.ts';
import { datedKey, requireRange } from './calls.ts';
import type { Facts } from './maps.ts';
import { type Applied, replace, requireSubject } from './subjects.ts';
import type { Duty, Leg } from './types.ts';

export function setDuty(facts: Facts, event: EventOf<'duty.set'>, at: Seconds): Applied {
  const key = datedKey(event.date, event.duty);
  const old = facts.duties.get(key);
  if (old && old.at > at) return false;

  const unit = event.unit ?? undefined;
  const legs = legsOf(facts, event, at, unit);
  const duty: Duty = {
    at,
    duty: event.duty,
    date: event.date,
    source: event.source ?? undefined,
    planned: { unit, unitType: event.unitType ?? undefined, standIn: event.standIn ?? false, legs },
    legs,
    assignments: [],
    decisions: [],
    version: (old?.version ?? 0) + 1,
  };
  return replace(facts, facts.duties, key, duty, ({ planned }) => planned);
}

/** The legs that an event names, once all their trips are known. */
export function legsOf(
  facts: Facts,
  { date, legs }: Pick<EventOf<'duty.set'>, 'date' | 'legs'>,
  at: Seconds,
  unit?: string,
): Leg[] {
  return legs.map((leg, index): Leg => {
    const tripKey = datedKey(leg.date ?? date, leg.trip);
    const trip = requireSubject(facts, facts.trips, tripKey, at);
    if (trip) requireRange(trip, leg, `legs[${index}].`);
    return {
      tripKey,
      from: leg.from ?? undefined,
      to: leg.to ?? undefined,
      position: leg.position ?? undefined,
      travels: leg.travels || undefined,
      unit,
    };
  });
}
