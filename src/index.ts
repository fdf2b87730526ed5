export type * from '../domain/api.ts';
export type { Cause, Change, Conflict, Report, Severity, Unchecked } from '../domain/conflict.ts';
export type { Explanation, Fix, Fixes, Trial } from '../domain/desk/types.ts';
export type { Event, EventInput, EventOf, EventType } from '../domain/events/schemas.ts';
