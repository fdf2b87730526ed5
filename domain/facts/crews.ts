import type { EventOf } from '../events/schemas.ts';
import { type Seconds, toSeconds } from '../time.ts';
import { datedKey } from './calls.ts';
import { legsOf } from './duties.ts';
import type { Facts } from './maps.ts';
import { type Applied, namedCause, replace, requireSubject, sameData } from './subjects.ts';
import type { Availability, Leg } from './types.ts';

/** A crew duty remembers this many reports of its driver's coming and going. */
const MAX_REPORTS = 50;

export function setCrewDuty(facts: Facts, event: EventOf<'crew-duty.set'>, at: Seconds): Applied {
  const { crewDuty, date } = event;
  const key = datedKey(date, crewDuty);
  const old = facts.crewDuties.get(key)?.legs ?? [];
  const legs = legsOf(facts, event, at);
  const applied = replace(facts, facts.crewDuties, key, { at, crewDuty, date, legs });
  const [kept, former] = applied ? [legs, old] : [old, legs];
  for (const leg of former) {
    const known = facts.formerCrews.get(leg.tripKey) ?? [];
    const isSame = (other: Leg): boolean => other.tripKey === leg.tripKey && sameData(other, leg);
    if (!kept.some(isSame) && !known.some(isSame)) facts.formerCrews.set(leg.tripKey, [...known, leg]);
  }
  return applied;
}

export function reportAvailability(
  facts: Facts,
  event: EventOf<'crew.unavailable' | 'crew.available'>,
  at: Seconds,
): Applied {
  const { crewDuty, date } = event;
  const key = datedKey(date, crewDuty);
  const available = event.type === 'crew.available';
  if (!available && event.legs && !facts.crewDuties.get(key)) {
    // Stamped before any plan, so that the real crew duty replaces it.
    const legs = legsOf(facts, { date, legs: event.legs }, at);
    facts.crewDuties.set(key, { at: -Infinity, crewDuty, date, legs });
  }
  requireSubject(facts, facts.crewDuties, key, at);
  const report: Availability = {
    at,
    available,
    start: event.start == null ? (available ? -Infinity : at) : toSeconds(event.start),
    end: event.end == null ? Infinity : toSeconds(event.end),
    cause: namedCause(event) ?? { kind: 'crew', id: crewDuty },
  };
  const reports = [...(facts.availability.get(key) ?? []), report].sort((a, b) => a.at - b.at);
  facts.availability.set(key, reports.slice(-MAX_REPORTS));
  return true;
}

/** When a crew duty's driver is away, in order of time. A newer report overrules older ones for its own time. */
export function absencesOf(facts: Facts, key: string): Availability[] {
  let absences: Availability[] = [];
  for (const report of facts.availability.get(key) ?? []) {
    const outside = absences.flatMap((absence) => [
      { ...absence, end: Math.min(absence.end, report.start) },
      { ...absence, start: Math.max(absence.start, report.end) },
    ]);
    absences = [...outside, ...(report.available ? [] : [report])].filter(({ start, end }) => start < end);
  }
  return absences.sort((a, b) => a.start - b.start);
}
