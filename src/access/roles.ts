import type { Role } from '../../domain/api.ts';
import { type Event, isPlanEvent } from '../../domain/events/schemas.ts';
import { datedKey } from '../../domain/facts/calls.ts';
import type { Facts } from '../../domain/facts/maps.ts';
import type { Railway } from '../../domain/railway.ts';

/** Each may do all that those before it may. */
export const ROLES = ['viewer', 'controller', 'administrator'] as const satisfies Role[];

export interface User {
  /** Absent where the service has no sign-in. */
  readonly name?: string;
  readonly role: Role;
  /** When the sign-in ends, on the scale of `Date.now()`. Signing out brings it forward. */
  endMilliseconds: number;
}

export function isRole(text: string): text is Role {
  return ROLES.some((role) => role === text);
}

export function hasEnded(user: User): boolean {
  return user.endMilliseconds <= Date.now();
}

export function may(user: User, role: Role): boolean {
  return ROLES.indexOf(user.role) >= ROLES.indexOf(role);
}

/** The plan is the administrator's. A controller may say where a known unit stands, add an empty run or a duty, and give a known driver other work. */
export function roleToPost(event: Event, { facts }: Railway): Role {
  return event.plan == null && (!isPlanEvent(event) || isImprovised(event, facts))
    ? 'controller'
    : 'administrator';
}

function isImprovised(event: Event, { units, trips, duties, crewDuties }: Facts): boolean {
  if (event.type === 'trip.set') return !!event.empty && !trips.get(datedKey(event.date, event.trip));
  if (event.type === 'duty.set') return !duties.get(datedKey(event.date, event.duty));
  if (event.type === 'crew-duty.set') return !!crewDuties.get(datedKey(event.date, event.crewDuty));
  if (event.type !== 'unit.set' || event.station == null) return false;
  const known = units.get(event.unit);
  return !!known && (known.unitType ?? null) === (event.unitType ?? null);
}
