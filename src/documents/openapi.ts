import { kindsOf, RULES } from '../../domain/rules/index.ts';
import { severity } from './answers.ts';
import { BEARER, CLIENT, INFO } from './info.ts';
import { components, EVENT_NAMES, reference, SCHEMA_FILES, type SchemaName } from './json-schemas.ts';

const TEXT = { type: 'string' };
const COUNT = { type: 'integer', minimum: 0 };

function query(name: string, schema: object, description?: string): object {
  return { name, in: 'query', description, schema };
}

function segment(name: string, schema: object = TEXT): object {
  return { name, in: 'path', required: true, schema };
}

function content(description: string, schema: object, type = 'application/json'): object {
  return { description, content: { [type]: { schema } } };
}

const answer = (name: SchemaName, description: string): object => content(description, reference(name));

/** `role` is the least that a caller needs. */
function operation(
  operationId: string,
  role: string | undefined,
  summary: string,
  responses: object,
  more = {},
) {
  const security = role ? [{ token: [role] }, { session: [role] }] : [];
  const problem = { $ref: '#/components/responses/Problem' };
  return { operationId, summary, security, ...more, responses: { ...responses, default: problem } };
}

const oneOrMany = {
  schema: { anyOf: [reference('Event'), { type: 'array', minItems: 1, items: reference('Event') }] },
};
const requestBody = {
  required: true,
  description: 'One event or many. If any is invalid, none applies. `at` defaults to now.',
  content: {
    'application/json': oneOrMany,
    'application/msgpack': oneOrMany,
    'application/x-ndjson': { schema: { ...TEXT, description: 'One event on each line.' } },
  },
};

const client = query('client', CLIENT);
const where = query('where', TEXT, "An SQL predicate, such as `station = 'UT' AND shortfall > 120`.");
const filters = Object.entries({
  kind: { ...TEXT, enum: kindsOf(RULES) },
  severity: { ...TEXT, enum: severity.options },
  date: { ...TEXT, format: 'date' },
  station: TEXT,
  trip: TEXT,
  duty: TEXT,
  unit: TEXT,
  cause: TEXT,
}).map(([name, items]) => query(name, { type: 'array', items }));

const accepted = {
  202: {
    ...answer('Accepted', 'It is stored safely.'),
    headers: { Location: { description: "The command's outcome.", schema: TEXT } },
  },
};
const document = { 200: content('The document.', { type: 'object' }) };

const INPUT = {
  '/api/events': {
    post: operation(
      'postEvents',
      'controller',
      'Submit events. Those of the plan need an administrator.',
      accepted,
      { parameters: [client], requestBody },
    ),
  },
  '/api/commands/{id}': {
    get: operation(
      'getCommand',
      'viewer',
      'What became of a command',
      { 200: answer('CommandOutcome', 'Its outcome.') },
      { parameters: [segment('id')] },
    ),
  },
  '/api/what-if': {
    post: operation(
      'whatIf',
      'viewer',
      'Try events, and change nothing',
      { 200: answer('Effect', 'What they would do.') },
      { requestBody },
    ),
  },
  '/api/dead-letters': {
    get: operation(
      'listDeadLetters',
      'administrator',
      'List rejected input',
      { 200: answer('DeadLetters', 'Oldest first.') },
      {
        parameters: [query('after', COUNT, 'Without it, the newest are listed.'), query('limit', COUNT)],
      },
    ),
  },
  '/api/dead-letters/{seq}/resend': {
    post: operation('resendDeadLetter', 'administrator', 'Submit a dead letter again', accepted, {
      parameters: [segment('seq', COUNT), client],
    }),
  },
};

const READS = {
  '/api/conflicts': {
    get: operation(
      'listConflicts',
      'viewer',
      'The open conflicts',
      { 200: answer('Snapshot', 'In order of `dueAt`.') },
      { parameters: [...filters, where] },
    ),
  },
  '/api/status': {
    get: operation('getStatus', 'viewer', 'All that qualifies the conflicts', {
      200: answer('Status', 'The status.'),
    }),
  },
  '/api/maps': {
    get: operation('listMaps', 'viewer', 'The maps of the grid', { 200: answer('Maps', 'Their names.') }),
  },
  '/api/maps/{map}': {
    get: operation(
      'queryMap',
      'viewer',
      'Query a map',
      { 200: answer('Page', 'In order of key.') },
      {
        parameters: [segment('map'), where, query('offset', COUNT), query('limit', COUNT)],
      },
    ),
  },
};

const OPERATIONS = {
  '/health/live': {
    get: operation('live', undefined, 'Whether the process runs', { 200: answer('Health', 'It runs.') }),
  },
  '/health/ready': {
    get: operation('ready', undefined, 'Whether it is caught up and can commit', {
      200: answer('Health', 'Ready.'),
      503: answer('Health', 'Not ready.'),
    }),
  },
  '/metrics': {
    get: operation('getMetrics', 'viewer', 'Metrics for Prometheus', {
      200: content('The metrics.', TEXT, 'text/plain'),
    }),
  },
  '/api/openapi.json': { get: operation('getOpenApi', 'viewer', 'This document', document) },
  '/api/asyncapi.json': {
    get: operation('getAsyncApi', 'viewer', 'The Kafka topics and the WebSocket', document),
  },
  '/api/schemas/{file}': {
    get: operation('getSchema', 'viewer', 'A JSON Schema', document, {
      parameters: [segment('file', { ...TEXT, enum: [...SCHEMA_FILES.keys()] })],
    }),
  },
};

export function openApi(): object {
  const schemas = components('draft-2020-12');
  // Over HTTP the service fills in a missing `at`.
  for (const name of EVENT_NAMES)
    schemas[name].required = schemas[name].required?.filter((field) => field !== 'at');
  return {
    openapi: '3.1.0',
    info: INFO,
    paths: { ...INPUT, ...READS, ...OPERATIONS },
    components: {
      schemas,
      responses: {
        Problem: content('RFC 9457 problem details.', reference('Problem'), 'application/problem+json'),
      },
      securitySchemes: { token: BEARER, session: { type: 'apiKey', in: 'cookie', name: 'omloop_session' } },
    },
  };
}
