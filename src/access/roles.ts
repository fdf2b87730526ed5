import type { Role } from '../../domain/api.ts';
import { type Event, isPlanEvent } from '../../domain/events/schemas.ts';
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

/** The plan is the administrator's, but a controller may say where a known unit stands. */
export function roleToPost(event: Event, { facts }: Railway): Role {
  if (event.plan != null) return 'administrator';
  if (event.type === 'unit.set' && event.station != null) {
    const known = facts.units.get(event.unit);
    if (known && (known.unitType ?? null) === (event.unitType ?? null)) return 'controller';
  }
  return isPlanEvent(event) ? 'administrator' : 'controller';
}
