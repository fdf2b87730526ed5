import { LANGUAGES } from '../../domain/language.ts';
import { kindsOf, RULES } from '../../domain/rules/index.ts';
import { severity } from './answers.ts';
import { FIGURES } from './figures.ts';
import { HISTORY } from './history.ts';
import { BEARER, CLIENT, INFO } from './info.ts';
import { components, EVENT_NAMES, reference, SCHEMA_FILES, type SchemaName } from './json-schemas.ts';
import { answer, COUNT, content, operation, query, segment, TEXT } from './operation.ts';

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
    'application/xml': { schema: { ...TEXT, description: 'One InfoPlus message.' } },
  },
};

const client = query('client', CLIENT);
const where = query('where', TEXT, "An SQL predicate, such as `station = 'UT' AND shortfall > 120`.");
const filters = Object.entries({
  kind: { ...TEXT, examples: kindsOf(RULES) },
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
      { 200: answer('Trial', 'What they would do.') },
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
      {
        200: {
          description: 'In order of `dueAt`. As CSV, the conflicts alone.',
          content: { 'application/json': { schema: reference('Snapshot') }, 'text/csv': { schema: TEXT } },
        },
      },
      {
        parameters: [
          ...filters,
          where,
          query('format', { ...TEXT, enum: ['json', 'csv'] }, 'Overrules `Accept`.'),
        ],
      },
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

function about(operationId: string, summary: string, name: SchemaName, description: string): object {
  const parameters = [segment('id'), query('lang', { ...TEXT, enum: LANGUAGES, default: 'en' })];
  return {
    get: operation(operationId, 'viewer', summary, { 200: answer(name, description) }, { parameters }),
  };
}

const ADVICE = {
  '/api/details/{of}/{id}': {
    get: operation(
      'getDetails',
      'viewer',
      'What the desk draws of one of the trips, stations or units',
      { 200: answer('Details', 'Its details.') },
      { parameters: [segment('of'), segment('id')] },
    ),
  },
  '/api/plan-findings': {
    get: operation(
      'listPlanFindings',
      'viewer',
      'The overlaps that the plan itself holds',
      { 200: answer('PlanFindings', 'One page of them.') },
      { parameters: [query('offset', COUNT), query('limit', COUNT)] },
    ),
  },
  '/api/conflicts/{id}/explanation': about(
    'explain',
    'How a conflict comes about',
    'Explanation',
    'Its working.',
  ),
  '/api/conflicts/{id}/fixes': about('fixConflict', 'Checked fixes for a conflict', 'Fixes', 'Best first.'),
  '/api/incidents/{id}/fixes': about('fixIncident', 'Checked fixes for an incident', 'Fixes', 'Best first.'),
};

const SIGN_IN = {
  '/api/me': { get: operation('getMe', 'viewer', 'Who is signed in', { 200: answer('Me', 'The caller.') }) },
  '/auth/login': {
    get: operation('beginSignIn', undefined, 'Sign in with OpenID Connect', {
      303: { description: 'To the provider, or to the page if there is none.' },
    }),
    post: operation(
      'signIn',
      'viewer',
      'Trade a token for a session cookie',
      { 200: answer('Me', 'The session is open.') },
      { security: [{ token: ['viewer'] }] },
    ),
  },
  '/auth/callback': {
    get: operation('finishSignIn', undefined, 'Where the provider sends a person back to', {
      303: { description: 'To the page, with a session cookie.' },
    }),
  },
  '/auth/logout': {
    post: operation('signOut', undefined, 'End the session', { 204: { description: 'It has ended.' } }),
  },
};

const OPERATIONS = {
  '/health/live': {
    get: operation('live', undefined, 'Whether the process runs', { 200: answer('Probe', 'It runs.') }),
  },
  '/health/node': {
    get: operation('node', undefined, 'Whether the node runs, whatever the state of its networks', {
      200: answer('Probe', 'It runs.'),
    }),
  },
  '/health/ready': {
    get: operation('ready', undefined, 'Whether it is caught up and can commit', {
      200: answer('Probe', 'Ready.'),
      503: answer('Probe', 'Not ready.'),
    }),
  },
  '/metrics': {
    get: operation('getMetrics', 'viewer', 'Metrics for Prometheus', {
      200: content('The metrics.', TEXT, 'text/plain'),
    }),
  },
  '/api/openapi.json': { get: operation('getOpenApi', undefined, 'This document', document) },
  '/api/asyncapi.json': {
    get: operation('getAsyncApi', undefined, 'The Kafka topics and the WebSocket', document),
  },
  '/api/schemas/{file}': {
    get: operation('getSchema', undefined, 'A JSON Schema', document, {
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
    servers: [
      { url: '/', description: 'The default network, or else the first.' },
      { url: '/networks/{network}', variables: { network: { default: 'default' } } },
    ],
    paths: { ...INPUT, ...READS, ...ADVICE, ...HISTORY, ...FIGURES, ...SIGN_IN, ...OPERATIONS },
    components: {
      schemas,
      responses: {
        Problem: content('RFC 9457 problem details.', reference('Problem'), 'application/problem+json'),
      },
      securitySchemes: {
        token: BEARER,
        session: {
          type: 'apiKey',
          in: 'cookie',
          name: 'omloop-session',
          description: 'With an https public URL, its name is `__Host-omloop-session`.',
        },
      },
    },
  };
}
