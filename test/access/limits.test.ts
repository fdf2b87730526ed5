import { once } from 'node:events';
import { request } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FAILURES_PER_MINUTE } from '../../src/access/gate.ts';
import { MAX_WHAT_IF_EVENTS } from '../../src/http/api.ts';
import { MAX_LARGE_BODIES, MAX_SMALL_BODIES } from '../../src/http/bodies.ts';
import { eventually } from '../servers/witness.ts';
import { delay } from '../service/shuttle.ts';
import { bearer, guarded } from './signed-in.ts';

/** Sends the headers of a request, and never its body. */
function promise(url: string, bytes: number, headers = {}) {
  const typed = { ...headers, 'content-type': 'application/json', 'content-length': bytes };
  const sent = request(url, { method: 'POST', headers: typed, agent: false });
  sent.on('error', () => {}).flushHeaders();
  onTestFinished(() => void sent.destroy());
  const status = new Promise((resolve) => sent.on('response', ({ statusCode }) => resolve(statusCode)));
  return { status, abort: () => sent.destroy() };
}

test('a stranger, a viewer and too large a body are refused before the body comes', async () => {
  const { url } = await guarded();

  expect(await promise(`${url}/api/events`, 100).status).toBe(401);
  expect(await promise(`${url}/api/events`, 100, bearer('wall')).status).toBe(403);
  expect(await promise(`${url}/api/events`, 2 ** 30, bearer('desk')).status).toBe(413);
  expect(await promise(`${url}/api/what-if`, 9 * 2 ** 20, bearer('wall')).status).toBe(413);
});

test('a user past the rate is refused for a moment, and no other is', async () => {
  const { as } = await guarded({ rateLimit: 3 });

  const answers = await Promise.all(Array.from({ length: 30 }, () => as('wall').get('/api/me')));

  expect(answers.find(({ status }) => status === 429)).toMatchObject({
    headers: { 'retry-after': '1' },
    body: { code: 'rate-limited', detail: 'a user may make 3 requests a second' },
  });
  expect((await as('desk').get('/api/me')).status).toBe(200);
  await vi.waitFor(async () => expect((await as('wall').get('/api/me')).status).toBe(200), {
    interval: 500,
    timeout: 20_000,
  });
});

test('failed sign-ins are limited, fill no log, and lock nobody out', async () => {
  const { as, logged } = await guarded();

  for (let tries = 0; tries < FAILURES_PER_MINUTE; tries++)
    expect((await as('nobody').get('/api/me')).status).toBe(401);

  expect((await as('nobody').post('/auth/login')).body.code).toBe('rate-limited');
  await expect(as('nobody').listen()).rejects.toThrow('429');
  expect(logged.filter((line) => line.includes('a sign-in failed'))).toHaveLength(FAILURES_PER_MINUTE);
  expect((await as('desk').post('/auth/login')).status).toBe(200);
});

test('a user has only so many WebSockets', async () => {
  const { as } = await guarded({ maxSockets: 2 });
  const [{ socket }] = [await as('wall').listen(), await as('wall').listen()];

  await expect(as('wall').listen()).rejects.toThrow('429');
  await as('desk').listen();
  socket.close();
  await once(socket, 'close');
  await eventually(() => as('wall').listen());
});

test.each([
  [MAX_SMALL_BODIES, 1000],
  [MAX_LARGE_BODIES, 2 ** 21],
])('a user has only %i bodies of %i bytes under way', async (most, bytes) => {
  const { url, as } = await guarded();
  const ask = async (name) =>
    (await as(name).post('/api/what-if', delay(1, { unknown: 'x'.repeat(bytes) }))).status;

  const held = Array.from({ length: most + 1 }, () => promise(`${url}/api/what-if`, bytes, bearer('wall')));

  expect(await Promise.race(held.map(({ status }) => status))).toBe(429);
  expect([await ask('wall'), await ask('desk')]).toEqual([429, 200]);
  for (const { abort } of held) abort();
  await eventually(async () => expect(await ask('wall')).toBe(200));
});

test('a what-if has only so many events', async () => {
  const { as } = await guarded();
  const ask = (events) => as('wall').post('/api/what-if', Array(events).fill(delay(10)));

  expect((await ask(MAX_WHAT_IF_EVENTS)).body.opened).toHaveLength(1);
  expect((await ask(MAX_WHAT_IF_EVENTS + 1)).body).toMatchObject({
    code: 'too-large',
    detail: expect.stringContaining('10000 events'),
  });
});

test('a slow request is cut off, and a quiet WebSocket is not', async () => {
  const { url, as } = await guarded({ requestTimeout: 1 });
  const { heard } = await as('wall').listen();

  expect(await promise(`${url}/api/events`, 100, bearer('desk')).status).toBe(408);
  expect(await heard()).toEqual(['snapshot 0']);
});
