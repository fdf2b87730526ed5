import { z } from 'zod';
import { SEVERITIES } from '../conflict.ts';
import { event } from './envelope.ts';
import { id, text, time } from './values.ts';

const note = text.nullish();
const requiredNote = text.regex(/\S/, 'must not be empty');

/** A cause's kind and id. */
const incident = z.string().min(1, 'must not be empty').max(513);

/** The severity that its author saw. */
const severity = z.enum(SEVERITIES).nullish();

/** What controllers say to each other about conflicts and incidents. */
export const deskSchemas = [
  event('conflict.acknowledged', { conflict: id, note, severity }),
  event('conflict.shelved', { conflict: id, until: time, note, severity }),
  event('conflict.unshelved', { conflict: id }),
  event('conflict.annotated', { conflict: id, note: requiredNote }),
  event('incident.taken', { incident }),
  event('incident.released', { incident }),
  event('incident.annotated', { incident, note: requiredNote }),
] as const;

export type DeskEvent = z.output<(typeof deskSchemas)[number]>;

const DESK_TYPES: ReadonlySet<string> = new Set(deskSchemas.map(({ shape }) => shape.type.value));

export function isDeskEvent(event: { readonly type: string }): event is DeskEvent {
  return DESK_TYPES.has(event.type);
}
