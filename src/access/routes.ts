import { type ErrorRequestHandler, type Request, type Response, Router } from 'express';
import type { Logger } from 'pino';
import type { Me } from '../../domain/api.ts';
import type { Config } from '../config.ts';
import { Problem } from '../http/problem.ts';
import { Cookie } from './cookies.ts';
import type { Gate } from './gate.ts';
import type { Provider } from './provider.ts';
import type { User } from './roles.ts';

const SIGN_IN_MILLISECONDS = 10 * 60_000;
const SIGNED_OUT_MILLISECONDS = 30 * 86_400_000;

export function meOf({ name, role, endMilliseconds }: User): Me {
  const ends = Number.isFinite(endMilliseconds);
  return { name: name ?? null, role, ...(ends && { expiresAt: new Date(endMilliseconds).toISOString() }) };
}

/** The ways to get and to end a session, under /auth. */
export function signInRoutes(gate: Gate, config: Config, log: Logger): Router {
  const { publicUrl, sessionLife } = config;
  const checks = new Cookie('checks', config);
  // The provider's own session outlasts ours, and would let the next person at the desk in as the last.
  const signedOut = new Cookie('signed-out', config);
  const router = Router();

  function provider(): Provider {
    if (!gate.provider) throw new Problem('not-found', 'this service has no OpenID Connect provider');
    return gate.provider;
  }

  const callbackOf = ({ headers, baseUrl }: Request): URL =>
    new URL(`${baseUrl}/callback`, publicUrl ?? `http://${headers.host}`);

  const homeOf = ({ baseUrl }: Request): string => baseUrl.slice(0, -'auth'.length);

  async function openSession(user: User, request: Request, response: Response): Promise<User> {
    const life = Math.min(1000 * sessionLife, user.endMilliseconds - Date.now());
    const session = { ...user, endMilliseconds: Date.now() + life };
    await gate.sessions.end(gate.cookie.read(request));
    gate.cookie.write(response, await gate.sessions.open(session), life);
    log.info({ user: user.name, role: user.role }, 'signed in');
    return session;
  }

  router.post('/login', async (request, response) => {
    if (gate.methods.length === 0) throw new Problem('not-found', 'this service has no sign-in');
    // A session must not be able to renew itself.
    if (request.headers.authorization === undefined)
      throw new Problem('unauthenticated', 'send a token as Authorization: Bearer');
    response.json(meOf(await openSession(await gate.admit(request), request, response)));
  });

  router.get('/login', async (request, response) => {
    if (!gate.provider) return response.redirect(303, homeOf(request));
    const begun = await gate.provider.begin(callbackOf(request), signedOut.read(request) !== undefined);
    checks.write(response, begun.checks, SIGN_IN_MILLISECONDS);
    response.redirect(303, begun.url.href);
  });

  router.get('/callback', async (request, response) => {
    const callback = callbackOf(request);
    callback.search = new URL(request.originalUrl, callback).search;
    checks.clear(response);
    const user = await gate.attempt(request, () => provider().finish(callback, checks.read(request)));
    await openSession(user, request, response);
    signedOut.clear(response);
    response.redirect(303, homeOf(request));
  });

  router.post('/logout', async (request, response) => {
    await gate.sessions.end(gate.cookie.read(request));
    gate.cookie.clear(response);
    if (gate.provider) signedOut.write(response, 'yes', SIGNED_OUT_MILLISECONDS);
    response.status(204).end();
  });

  // A person is better told by the page than by problem details.
  router.use(((error, request, response, next) => {
    if (!(error instanceof Problem) || request.accepts('json', 'html') !== 'html') return next(error);
    if (error.code === 'forbidden') signedOut.write(response, 'yes', SIGNED_OUT_MILLISECONDS);
    response.redirect(303, `${homeOf(request)}?problem=${error.code}`);
  }) satisfies ErrorRequestHandler);

  return router;
}
