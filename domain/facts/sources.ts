import type { Event, EventType } from '../events/schemas.ts';
import { MINUTE, type Seconds } from '../time.ts';
import type { Facts } from './maps.ts';

/** A source reports regularly if it was heard in this many minutes of a short time. */
export const MINUTES_HEARD = 10;

/** What machines send as trains move. A person who types in a few delays is no feed. */
const SIGHTINGS: ReadonlySet<EventType> = new Set([
  'trip.arrived',
  'trip.departed',
  'trip.updated',
  'trip.stated',
  'unit.located',
]);

export function noteHeard({ heard }: Facts, { type, source }: Event, at: Seconds): void {
  if (source == null || !SIGHTINGS.has(type)) return;
  const minute = Math.ceil(at / MINUTE) * MINUTE;
  const known = heard.get(source) ?? [];
  if (
    known[known.length - 1] === minute ||
    known.includes(minute) ||
    (known.length === MINUTES_HEARD && minute < known[0])
  )
    return;
  heard.set(source, [...known, minute].sort((a, b) => a - b).slice(-MINUTES_HEARD));
}
