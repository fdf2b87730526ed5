import { z } from 'zod';
import { Refusal } from '../refusal.ts';
import { type Event, eventSchemas } from './schemas.ts';

const schemas = new Map<unknown, z.ZodType<Event>>(
  eventSchemas.map((schema) => [schema.shape.type.value, schema]),
);
const compiled = new Map<unknown, z.ZodType<Event>>();

/** Validates one decoded value. Throws a {@link Refusal} that names the field and the cause. */
export function parseEvent(value: unknown): Event {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new Refusal(`an event must be an object, not ${describe(value)}`);
  }
  const { type } = value as { type?: unknown };
  const result = (compiled.get(type) ?? compile(type)).safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.slice(0, 3).map((issue) => explain(issue, value));
  throw new Refusal(`${type}: ${faults.join('; ')}`);
}

function compile(type: unknown): z.ZodType<Event> {
  const schema = schemas.get(type);
  if (type === undefined) throw new Refusal('type is missing');
  if (!schema) throw new Refusal(`type ${describe(type)} is not a known event type in this version`);
  const fast = z.compile(schema);
  compiled.set(type, fast);
  return fast;
}

function explain(issue: z.core.$ZodIssue, event: object): string {
  if (issue.path.length === 0) return issue.message;
  const field = z.core.toDotPath(issue.path);
  const found = issue.path.reduce<unknown>((parent, step) => Reflect.get(Object(parent), step), event);
  if (found === undefined) return `${field} is missing`;
  const given = typeof found === 'object' && found !== null ? '' : ` (found ${describe(found)})`;
  return `${field} ${requirement(issue)}${given}`;
}

function requirement(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_type') return `must be of type ${issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  return issue.message.replace(/^Too (big|small): expected \w+ to /, 'must ');
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? 'an array' : 'an object';
}
