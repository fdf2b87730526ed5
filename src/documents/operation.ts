import type { Role } from '../../domain/api.ts';
import { reference, type SchemaName } from './json-schemas.ts';

export const TEXT = { type: 'string' };
export const COUNT = { type: 'integer', minimum: 0 };

export function query(name: string, schema: object, description?: string): object {
  return { name, in: 'query', description, schema };
}

export function segment(name: string, schema: object = TEXT): object {
  return { name, in: 'path', required: true, schema };
}

export function content(description: string, schema: object, type = 'application/json'): object {
  return { description, content: { [type]: { schema } } };
}

export const answer = (name: SchemaName, description: string): object =>
  content(description, reference(name));

/** `role` is the least that a caller needs. */
export function operation(
  operationId: string,
  role: Role | undefined,
  summary: string,
  responses: object,
  more = {},
): object {
  const security = role ? [{ token: [role] }, { session: [role] }] : [];
  const problem = { $ref: '#/components/responses/Problem' };
  return { operationId, summary, security, ...more, responses: { ...responses, default: problem } };
}
