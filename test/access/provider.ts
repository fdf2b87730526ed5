import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';
import { onTestFinished } from 'vitest';

export const CLIENT_SECRET = 'the secret: of the client + more';

const GROUPS = { dispatcher: ['staff', 'traffic'], clerk: ['canteen'], desk: ['traffic'] };

// The provider's own pages fetch a font from the internet.
const LOGIN_FORM =
  '<form method="post"><input name="login" aria-label="Account"><button>Continue</button></form>';

/** A real OpenID Connect provider on loopback. It answers 503 until it is told of its client. */
export async function startProvider() {
  let handle = (_, response) => response.writeHead(503).end();
  const server = createServer((request, response) => handle(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const keys = [await exportJWK(privateKey)];

  return {
    settings: {
      oidcIssuer: issuer,
      oidcClientId: 'omloop',
      oidcClientSecret: CLIENT_SECRET,
      oidcRolesClaim: 'access.groups',
      oidcRoles: 'staff=viewer,traffic=controller',
    },

    jwt: (claims = {}, key = privateKey) =>
      new SignJWT({
        iss: issuer,
        aud: 'omloop-api',
        sub: 'program',
        exp: Math.floor(Date.now() / 1000) + 600,
        access: { groups: 'staff' },
        ...claims,
      })
        .setProtectedHeader({ alg: 'RS256' })
        .sign(key),

    open(serviceUrl: string) {
      const provider = new Provider(issuer, {
        clients: [
          {
            client_id: 'omloop',
            client_secret: CLIENT_SECRET,
            redirect_uris: [`${serviceUrl}/auth/callback`],
          },
        ],
        jwks: { keys },
        cookies: { keys: ['for this test alone'] },
        pkce: { required: () => true },
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
        features: { devInteractions: { enabled: false } },
        claims: { profile: ['preferred_username', 'access'] },
        findAccount: (_, accountId) => ({
          accountId,
          claims: () => ({
            sub: accountId,
            preferred_username: accountId,
            access: { groups: GROUPS[accountId] },
          }),
        }),
      });
      const callback = provider.callback();
      handle = async (request, response) => {
        if (!request.url.startsWith('/interaction/')) return callback(request, response);
        if (request.method === 'GET')
          return response.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN_FORM);
        const accountId = new URLSearchParams(await text(request)).get('login');
        const grant = new provider.Grant({ accountId, clientId: 'omloop' });
        grant.addOIDCScope('openid profile');
        await provider.interactionFinished(request, response, {
          login: { accountId },
          consent: { grantId: await grant.save() },
        });
      };
    },
  };
}

/** Signs in at the provider as a browser would, and stops short of the way back. */
export async function visitProvider(serviceUrl: string, login: string) {
  const jar = new Map<string, string>();
  const cookie = () => [...jar.values()].join('; ');
  async function visit(url: URL | string) {
    const form = String(url).includes('/interaction/') && {
      method: 'POST',
      body: new URLSearchParams({ login }),
    };
    const response = await fetch(url, { redirect: 'manual', headers: { cookie: cookie() }, ...form });
    for (const line of response.headers.getSetCookie()) jar.set(line.split('=')[0], line.split(';')[0]);
    return response;
  }
  let callback = new URL('/auth/login', serviceUrl);
  while (callback.pathname !== '/auth/callback') {
    const response = await visit(callback);
    if (!response.headers.has('location')) throw new Error(await response.text());
    callback = new URL(response.headers.get('location'), callback);
  }
  return { callback, visit, jar, me: async () => (await visit(`${serviceUrl}/api/me`)).json() };
}
