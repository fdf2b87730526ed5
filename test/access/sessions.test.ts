import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MAX_SESSIONS_PER_USER, Sessions } from '../../src/access/sessions.ts';
import { delay } from '../service/shuttle.ts';
import { guarded } from './signed-in.ts';

const SIGNED_OUT = 4401;

test('a token is exchanged for a cookie, which is Secure under https and cannot renew itself', async () => {
  const plain = await (await guarded()).session('desk');
  const secure = await (await guarded({ publicUrl: 'https://omloop.example' })).session('desk');

  expect(plain.setCookie).toMatch(
    /^omloop-session=[\w-]{43}; Max-Age=43200; Path=\/; .*HttpOnly; SameSite=Lax$/,
  );
  expect(secure.setCookie).toMatch(/^__Host-omloop-session=.*HttpOnly; Secure; SameSite=Lax$/);
  expect((await secure.get('/api/me')).body).toEqual({
    name: 'desk',
    role: 'controller',
    expiresAt: expect.any(String),
  });
  expect((await plain.post('/auth/login')).status).toBe(401);
});

test('signing out ends that session and its WebSocket, and no other', async () => {
  const { session } = await guarded();
  const [leaving, staying] = [await session('desk'), await session('desk')];
  const closed = once((await leaving.listen()).socket, 'close');

  await leaving.post('/auth/logout');

  expect((await closed)[0]).toBe(SIGNED_OUT);
  expect((await leaving.get('/api/me')).status).toBe(401);
  expect((await staying.get('/api/me')).status).toBe(200);
});

test('a session expires, and its WebSocket hears nothing after that', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { session, as } = await guarded({ sessionLife: 60 });
  const person = await session('wall');
  const { socket, messages } = await person.listen();
  const closed = once(socket, 'close');

  vi.setSystemTime(Date.now() + 60_000);
  await as('desk').command(delay(10));

  expect((await closed)[0]).toBe(SIGNED_OUT);
  expect(messages).toMatchObject([{ type: 'snapshot' }]);
  expect((await person.get('/api/me')).status).toBe(401);
});

test("one session too many ends that user's oldest", async () => {
  const sessions = new Sessions();
  const cookies = [];
  for (const name of ['other', ...Array(MAX_SESSIONS_PER_USER + 1).fill('wall')])
    cookies.push(await sessions.open({ name, role: 'viewer', endMilliseconds: Infinity }));

  const found = await Promise.all(cookies.map((cookie) => sessions.find(cookie)));
  expect(cookies.filter((_, index) => !found[index])).toEqual([cookies[1]]);
});
