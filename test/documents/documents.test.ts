import { Parser } from '@asyncapi/parser';
import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { Router } from 'express';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseEvent } from '../../domain/events/parse.ts';
import { simulate } from '../../pipelines/simulator/simulate.ts';
import { jsonSchema, SCHEMA_FILES } from '../../src/documents/json-schemas.ts';
import { running, runningShuttle } from '../service/running.ts';
import { delay } from '../service/shuttle.ts';
import { validatorOf } from './validators.ts';

const SECRET = 'a-secret-of-the-tests-alone';

test('the OpenAPI document is valid', async () => {
  const validator = new Validator();
  expect(await validator.validate(await (await running()).get('/api/openapi.json'))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
});

test('the AsyncAPI document is valid, and names every topic and the WebSocket', async () => {
  const { document, diagnostics } = await new Parser().parse(
    await (await running()).get('/api/asyncapi.json'),
  );
  expect(diagnostics.filter(({ severity }) => severity <= 1)).toEqual([]);
  expect(document.channels().map((channel) => channel.address())).toEqual([
    ...['train-events', 'material-events', 'conflicts', 'dead-letters'].map((name) => `{prefix}.${name}`),
    '/api/stream',
  ]);
});

test('each JSON Schema is served, and stands alone', async () => {
  const { get } = await running();
  for (const file of SCHEMA_FILES.keys()) {
    const validate = new Ajv2020({ validateFormats: false, allowUnionTypes: true }).compile(
      await get(`/api/schemas/${file}`),
    );
    expect(validate({}), file).toBe(false);
  }
  expect(await get('/api/schemas/train.json')).toMatchObject({
    status: 404,
    detail: expect.stringContaining('event.json'),
  });
});

test('the OpenAPI document has every route of the app, and no other', async () => {
  const [route, use] = ['route', 'use'].map((method) => vi.spyOn(Router.prototype, method));
  onTestFinished(() => void vi.restoreAllMocks());
  const { paths } = await (await running()).get('/api/openapi.json');

  const mounts = new Map(
    use.mock.calls.flatMap(([path, handlers]) =>
      [handlers].flat().map((handler) => [handler, path === '/' ? '' : path]),
    ),
  );
  const routes = route.mock.results.flatMap(({ value: { path, methods } }, index) => {
    const whole = (mounts.get(route.mock.contexts[index]) ?? '') + path.replace(/:(\w+)/g, '{$1}');
    return Object.keys(methods).map((method) => `${method} ${whole}`);
  });
  const documented = Object.keys(paths).flatMap((path) =>
    Object.keys(paths[path]).map((method) => `${method} ${path}`),
  );
  expect(documented.sort()).toEqual(routes.sort());
});

test('each operation needs the role that the document says', async () => {
  const roles = ['viewer', 'controller', 'administrator'];
  const { get, request } = await running({ tokens: roles.map((role) => `${role}:${role}:${SECRET}${role}`) });
  for (const [path, operations] of Object.entries((await get('/api/openapi.json')).paths)) {
    for (const [method, { security }] of Object.entries(operations)) {
      const admitted = [];
      for (const role of [undefined, ...roles]) {
        const headers = role ? { authorization: `Bearer ${SECRET}${role}` } : {};
        const { status } = await request(path, { method, headers, redirect: 'manual' });
        if (status !== 401 && status !== 403) admitted.push(role);
      }
      expect(admitted[0], `${method} ${path}`).toBe(security[0]?.token[0]);
      expect(admitted.at(-1)).toBe('administrator');
    }
  }
});

test('two simulated days are valid events', () => {
  const faults = validatorOf(jsonSchema('Event'));
  const simulation = simulate({ scale: 0.05, days: 2 });
  const events = JSON.parse(JSON.stringify([...simulation.plan(), ...simulation.live()]));
  expect(new Set(events.map(({ type }) => type)).size).toBeGreaterThan(14);
  expect(events.filter((event) => faults(event).length > 0)).toEqual([]);
});

test.each([
  [true, { trip: 3020, call: null, cause: 'storm', unknown: 1 }],
  [true, { at: '2027-01-04 08:00+0100' }],
  [false, { at: undefined }],
  [false, { type: 'trip.vanished' }],
  [false, { delay: 8 * 86_400 }],
  [false, { date: '2027-02-30' }],
  [false, { trip: 'a\nb' }],
])('the schema and the service agree (%s) on %j', (valid, fields) => {
  const event = JSON.parse(JSON.stringify(delay(10, fields)));
  expect(validatorOf(jsonSchema('Event'))(event).length === 0).toBe(valid);
  if (valid) expect(parseEvent(event).type).toBe('trip.delayed');
  else expect(() => parseEvent(event)).toThrow();
});

test('real requests, answers and messages are as the documents say', async () => {
  const { get, post, request, command, listen } = await runningShuttle();
  const faults = validatorOf(await get('/api/openapi.json'));
  async function check(path: string, { url = path, body = undefined, status = 200 } = {}) {
    const answer = await (body ? post(url, body) : request(url));
    const operation = ['paths', path, body ? 'post' : 'get'];
    const response =
      status < 400 ? [...operation, 'responses', `${status}`] : ['components', 'responses', 'Problem'];
    const [type] = answer.headers.get('content-type').split(';');
    expect(answer.status, url).toBe(status);
    expect(faults(answer.body, ...response, 'content', type, 'schema'), url).toEqual([]);
    if (Array.isArray(body))
      expect(faults(body, ...operation, 'requestBody', 'content', type, 'schema')).toEqual([]);
    return answer.body;
  }
  const { messages, heard } = await listen('client=desk');

  expect((await check('/api/what-if', { body: [delay(10)] })).opened).toHaveLength(1);
  const { at, ...unstamped } = delay(10);
  const body = [unstamped, delay(1, { call: 99 })];
  const accepted = await check('/api/events', { url: '/api/events?client=desk', body, status: 202 });
  await check('/api/commands/{id}', { url: `/api/commands/${accepted.command}` });
  expect((await check('/api/conflicts')).conflicts).toHaveLength(1);
  expect((await check('/api/dead-letters')).deadLetters).toHaveLength(1);
  await check('/api/dead-letters/{seq}/resend', { url: '/api/dead-letters/1/resend', body: {}, status: 202 });
  await check('/api/events', { body: {}, status: 400 });
  for (const map of (await check('/api/maps')).maps)
    await check('/api/maps/{map}', { url: `/api/maps/${map}` });
  for (const path of ['/api/status', '/api/me', '/health/live', '/health/ready', '/metrics'])
    await check(path);

  await command(delay(0));
  expect(await heard()).toEqual(['snapshot 0', 'opened 1', 'outcome rejected', 'closed 2']);
  const messageFaults = validatorOf(await get('/api/schemas/stream-message.json'));
  expect(messages.flatMap((message) => messageFaults(message))).toEqual([]);
});
