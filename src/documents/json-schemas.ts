import { z } from 'zod';
import { eventSchemas } from '../../domain/events/schemas.ts';
import { callReference, cause, date, id, time } from '../../domain/events/values.ts';
import { ANSWERS } from './answers.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const PUBLIC = { Event: z.union(eventSchemas), ...ANSWERS };
const VALUES = { Id: id, Time: time, Date: date, CallReference: callReference, Cause: cause };

export type SchemaName = keyof typeof PUBLIC;

/** `trip.set` is `TripSet`. */
export const EVENT_NAMES = eventSchemas.map(({ shape }) =>
  shape.type.value.replace(/(?:^|[.-])(\w)/g, (_, letter) => letter.toUpperCase()),
);

const NAMED: Record<string, z.ZodType> = {
  ...PUBLIC,
  ...Object.fromEntries(EVENT_NAMES.map((name, index) => [name, eventSchemas[index]])),
  ...VALUES,
};

const names = z.registry<{ id: string }>();
for (const [id, schema] of Object.entries(NAMED)) names.add(schema, { id });

/** Every named schema, as a sender may write it. They refer to each other under `base`. */
function definitions(base: string, target: 'draft-2020-12' | 'draft-07'): Record<string, JsonSchema> {
  const { schemas } = z.toJSONSchema(names, { io: 'input', target, uri: (name) => base + name });
  return Object.fromEntries(Object.entries(schemas).map(([name, { $schema, $id, ...rest }]) => [name, rest]));
}

const COMPONENTS = '#/components/schemas/';

export const components = definitions.bind(undefined, COMPONENTS);

export function reference(name: SchemaName): JsonSchema {
  return { $ref: COMPONENTS + name };
}

/** `DeadLetter` is in `dead-letter.json`. */
export const SCHEMA_FILES: ReadonlyMap<string, string> = new Map(
  Object.keys(PUBLIC).map((name) => [`${name.replace(/\B[A-Z]/g, '-$&').toLowerCase()}.json`, name]),
);

/** One schema that stands alone, with those that it needs. */
export function jsonSchema(name: string): JsonSchema {
  const all = definitions('#/$defs/', 'draft-2020-12');
  const needed = new Set([name]);
  for (const each of needed) {
    for (const [, used] of JSON.stringify(all[each]).matchAll(/"#\/\$defs\/(\w+)"/g)) needed.add(used);
  }
  needed.delete(name);
  const $defs = Object.fromEntries([...needed].map((each) => [each, all[each]]));
  return { $schema: 'https://json-schema.org/draft/2020-12/schema', title: name, ...all[name], $defs };
}
