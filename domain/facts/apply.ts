import type { DeskEvent } from '../events/desk.ts';
import type { Event } from '../events/schemas.ts';
import type { Seconds } from '../time.ts';
import { cancelOrReinstate, changePlatform } from './alterations.ts';
import { datedKey } from './calls.ts';
import { reportAvailability, setCrewDuty } from './crews.ts';
import { assignDuty, cutDuty, swapDuties } from './decisions.ts';
import { setDuty } from './duties.ts';
import { locateUnit, orientUnit, reportDefect, setAppointment, setUnit, setUnitType } from './fleet.ts';
import type { Facts } from './maps.ts';
import { liftBlockage, setBlockage, setSection, setStation } from './network.ts';
import { reportActual, reportDelay } from './progress.ts';
import { stateTrip } from './statements/state-trip.ts';
import { type Applied, remove, requireSubject } from './subjects.ts';
import { removeTrip, retimeTrip, setTrip } from './trips.ts';
import { updateTrip } from './updates.ts';

/** The events that are about the railway, as opposed to conflicts or other events. */
export type FactEvent = Exclude<Event, DeskEvent | { type: 'plan.activated' | 'event.retracted' }>;

/**
 * Writes what one event says into the facts. It reads facts alone, so any number of events can be applied
 * before anything is derived. Throws `Unknown` if the event must wait, and `Refusal` if it makes no sense.
 */
export function applyEvent(facts: Facts, event: FactEvent, at: Seconds): Applied {
  switch (event.type) {
    case 'station.set':
      return setStation(facts, event, at);
    case 'section.set':
      return setSection(facts, event, at);
    case 'blockage.set':
      return setBlockage(facts, event, at);
    case 'blockage.lifted':
      return liftBlockage(facts, event, at);
    case 'unit-type.set':
      return setUnitType(facts, event, at);
    case 'unit.set':
      return setUnit(facts, event, at);
    case 'unit.removed':
      return remove(facts, facts.units, event.unit, at);
    case 'unit.located':
      return locateUnit(facts, event, at);
    case 'defect.reported':
      return reportDefect(facts, event, at);
    case 'defect.cleared':
      return remove(facts, facts.defects, event.defect, at);
    case 'maintenance.set':
      return setAppointment(facts, event, at);
    case 'maintenance.removed':
      return remove(facts, facts.maintenance, event.maintenance, at);
    case 'duty.set':
      return setDuty(facts, event, at);
    case 'duty.removed':
      return remove(facts, facts.duties, datedKey(event.date, event.duty), at);
    case 'duty.assigned':
      return assignDuty(facts, event, at);
    case 'duty.cut':
      return cutDuty(facts, event, at);
    case 'crew-duty.set':
      return setCrewDuty(facts, event, at);
    case 'crew.unavailable':
    case 'crew.available':
      return reportAvailability(facts, event, at);
    case 'duties.swapped':
      return swapDuties(facts, event, at);
    case 'trip.set':
      return setTrip(facts, event, at);
    case 'trip.stated':
      return stateTrip(facts, event, at);
    case 'trip.removed':
      return removeTrip(facts, datedKey(event.date, event.trip), at);
  }

  const key = datedKey(event.date, event.trip);
  const trip = requireSubject(facts, facts.trips, key, at);
  if (!trip) return false;
  switch (event.type) {
    case 'trip.delayed':
      return reportDelay(facts, event, trip, key, at);
    case 'trip.arrived':
    case 'trip.departed':
      return reportActual(facts, event, trip, key, at);
    case 'trip.cancelled':
    case 'trip.reinstated':
      return cancelOrReinstate(facts, event, trip, key, at);
    case 'trip.replatformed':
      return changePlatform(facts, event, trip, key, at);
    case 'trip.updated':
      return updateTrip(facts, event, trip, key, at);
    case 'unit.oriented':
      return orientUnit(facts, event, trip, key, at);
    case 'trip.retimed':
      return retimeTrip(facts, event, trip, key);
  }
}
