import type { Event } from '../../domain/events/schemas.ts';

export type Route = [topic: 'trainEvents' | 'materialEvents', key: string];

/** Kafka keeps order only within a key, so events whose order matters share one. */
export function routeOf(event: Event): Route {
  // A plan's activation must not overtake any part of the plan.
  if (event.type === 'plan.activated' || event.plan != null) return ['trainEvents', String(event.plan)];
  switch (event.type) {
    case 'station.set':
      return ['trainEvents', event.station];
    case 'section.set':
      return ['trainEvents', [event.from, event.to].sort().join('/')];
    case 'blockage.set':
    case 'blockage.lifted':
      return ['trainEvents', event.blockage];
    case 'event.retracted':
      return ['trainEvents', event.event];
    case 'unit-type.set':
      return ['materialEvents', event.unitType];
    case 'unit.set':
    case 'unit.removed':
    case 'unit.oriented':
    case 'unit.located':
      return ['materialEvents', event.unit];
    case 'defect.reported':
    case 'defect.cleared':
      return ['materialEvents', event.defect];
    case 'maintenance.set':
    case 'maintenance.removed':
      return ['materialEvents', event.maintenance];
    // Decisions apply as they arrive, and a swap ties any two duties of a day together.
    case 'duty.set':
    case 'duty.removed':
    case 'duty.assigned':
    case 'duty.cut':
    case 'duties.swapped':
      return ['materialEvents', event.date];
    case 'crew-duty.set':
    case 'crew.unavailable':
    case 'crew.available':
      return ['trainEvents', event.crewDuty];
    default:
      if ('conflict' in event) return ['trainEvents', event.conflict];
      if ('incident' in event) return ['trainEvents', event.incident];
      return ['trainEvents', event.trip];
  }
}
