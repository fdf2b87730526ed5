import { generateKeyPair, UnsecuredJWT } from 'jose';
import { expect, test } from 'vitest';
import { eventually } from '../servers/witness.ts';
import { CLIENT_SECRET, startProvider, visitProvider } from './provider.ts';
import { clientWith, guarded } from './signed-in.ts';

async function withProvider(flags = {}) {
  const provider = await startProvider();
  const service = await guarded({ ...provider.settings, ...flags });
  provider.open(service.url);
  const meFor = async (jwt) =>
    (await clientWith(service.url, { authorization: `Bearer ${await jwt}` }).get('/api/me')).body;
  return { ...service, ...provider, meFor };
}

test('a person gets the highest role that is mapped, and a code works once', async () => {
  const { url, logged } = await withProvider();
  const { callback, visit, me, jar } = await visitProvider(url, 'dispatcher');
  const checks = jar.get('omloop-checks');

  expect((await visit(callback)).headers.get('location')).toBe('/');

  expect(await me()).toMatchObject({ name: 'dispatcher', role: 'controller' });
  const again = await (await fetch(callback, { headers: { cookie: checks } })).json();
  expect(again).toMatchObject({ status: 401, detail: expect.stringContaining('invalid_grant') });
  const cookies = [checks, jar.get('omloop-session')].flatMap((each) => each.split('=')[1].split('.'));
  for (const secret of [CLIENT_SECRET, callback.searchParams.get('code'), ...cookies])
    expect(logged.join() + again.detail).not.toContain(secret);
});

test.each([
  ['clerk', 'clerk has no role in the claim access.groups'],
  ['desk', "desk is the name of a token, so it cannot be a person's"],
])('%s gets no session', async (login, detail) => {
  const { callback, visit, me } = await visitProvider((await withProvider()).url, login);

  expect(await (await visit(callback)).json()).toMatchObject({ code: 'forbidden', detail });
  expect((await me()).status).toBe(401);
});

test.each(['state', 'nonce', 'verifier', 'cookie'])('a sign-in with another %s is refused', async (part) => {
  const { callback, visit, me, jar } = await visitProvider((await withProvider()).url, 'dispatcher');
  const [state, nonce, verifier] = jar.get('omloop-checks').split('=')[1].split('.');
  const changed = { state, nonce, verifier, [part]: 'x'.repeat(43) };
  jar.set('omloop-checks', part === 'cookie' ? '' : `omloop-checks=${Object.values(changed).join('.')}`);

  expect((await visit(callback)).status).toBe(401);
  expect((await me()).status).toBe(401);
});

test('a wrong client secret is named in the log, and not shown', async () => {
  const { url, logged } = await withProvider({ oidcClientSecret: 'hush' });
  const { callback, visit } = await visitProvider(url, 'dispatcher');

  expect((await visit(callback)).status).toBe(401);
  expect(logged.join()).toContain('invalid_client');
  expect(logged.join()).not.toContain('hush');
});

test('a bearer JWT must be signed by the provider, for this audience, and not have expired', async () => {
  const { jwt, meFor, settings } = await withProvider({ oidcAudience: 'omloop-api' });
  const unsigned = new UnsecuredJWT({
    iss: settings.oidcIssuer,
    aud: 'omloop-api',
    sub: 'a',
    access: { groups: 'staff' },
  });

  expect(await meFor(jwt())).toEqual({ name: 'program', role: 'viewer', expiresAt: expect.any(String) });
  expect(await meFor(jwt({ access: {} }))).toMatchObject({ code: 'forbidden' });
  for (const wrong of [
    jwt({ aud: 'omloop' }),
    jwt({ iss: 'http://127.0.0.1/other' }),
    jwt({ exp: 1 }),
    jwt({ exp: undefined }),
    jwt({}, (await generateKeyPair('RS256')).privateKey),
    unsigned.setExpirationTime('1h').encode(),
    'a.b.c',
  ])
    expect(await meFor(wrong)).toMatchObject({ code: 'unauthenticated' });
});

test('with no audience set, no JWT is accepted', async () => {
  const { jwt, meFor } = await withProvider();

  expect(await meFor(jwt())).toMatchObject({ code: 'unauthenticated', signIn: ['oidc', 'token'] });
});

test('a provider that is down stops neither the service nor tokens, and is used once it is up', async () => {
  const provider = await startProvider();
  const { url, as, stranger } = await guarded(provider.settings);

  expect((await stranger.get('/auth/login')).body.code).toBe('unavailable');
  expect((await as('desk').get('/health/ready')).status).toBe(200);
  provider.open(url);

  await eventually(async () => expect((await stranger.get('/auth/login')).status).toBe(303));
});
