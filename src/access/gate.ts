import type { IncomingMessage } from 'node:http';
import type { Logger } from 'pino';
// The package's index loads every back end, which takes some 9 MB more.
import RateLimiterMemory from 'rate-limiter-flexible/lib/RateLimiterMemory.js';
import type { Role, SignInMethod } from '../../domain/api.ts';
import type { SessionTable } from '../../mapstore/cluster/sessions.ts';
import type { Config } from '../config.ts';
import { Problem } from '../http/problem.ts';
import { Cookie } from './cookies.ts';
import type { Provider } from './provider.ts';
import { may, type User } from './roles.ts';
import { Sessions } from './sessions.ts';
import { signInMethods } from './settings.ts';
import { hashOf, MIN_SECRET_LENGTH } from './tokens.ts';

export const FAILURES_PER_MINUTE = 60;

const ANYONE: User = { role: 'administrator', endMilliseconds: Infinity };

export async function openGate(config: Config, log: Logger, sessions?: SessionTable): Promise<Gate> {
  const oidc = config.oidcIssuer ? await import('./provider.ts') : undefined;
  return new Gate(config, log, oidc && new oidc.Provider(config, log), sessions);
}

export function demand(user: User, role: Role, deed: string): void {
  if (!may(user, role))
    throw new Problem('forbidden', `${deed} needs the role ${role}, and ${user.name} is a ${user.role}`);
}

/** Says who sent a request, from its headers alone, for HTTP and the WebSocket alike. */
export class Gate {
  readonly sessions: Sessions;
  readonly cookie: Cookie;
  readonly methods: readonly SignInMethod[];
  readonly provider: Provider | undefined;
  readonly #config: Config;
  readonly #log: Logger;
  readonly #tokens: ReadonlyMap<string, User>;
  readonly #requests: RateLimiterMemory;
  readonly #failures = new RateLimiterMemory({ points: FAILURES_PER_MINUTE, duration: 60 });

  constructor(config: Config, log: Logger, provider?: Provider, sessions?: SessionTable) {
    const { tokens, oidcIssuer, oidcRolesClaim, oidcRoles } = config;
    this.sessions = new Sessions(sessions, JSON.stringify([tokens, oidcIssuer, oidcRolesClaim, oidcRoles]));
    this.cookie = new Cookie('session', config);
    this.methods = signInMethods(config);
    this.provider = provider;
    this.#config = config;
    this.#log = log;
    this.#tokens = new Map(
      config.tokens.map(({ hash, name, role }) => [hash, { name, role, endMilliseconds: Infinity }]),
    );
    this.#requests = new RateLimiterMemory({ points: config.rateLimit, duration: 1 });
  }

  /** The sender, if signed in and within the rate. */
  async admit(request: IncomingMessage): Promise<User> {
    const user = await this.identify(request);
    if (!user) throw this.#stranger('sign in, or send a token as Authorization: Bearer');
    await count(
      this.#requests,
      user.name ?? '',
      `a user may make ${this.#config.rateLimit} requests a second`,
    );
    return user;
  }

  /** Undefined with no token and no session. A wrong token is refused. */
  async identify(request: IncomingMessage): Promise<User | undefined> {
    if (this.methods.length === 0) return ANYONE;
    const { authorization } = request.headers;
    if (authorization === undefined) return this.sessions.find(this.cookie.read(request));
    return this.attempt(request, () => this.#bearer(authorization));
  }

  /**
   * Logs and counts a sign-in that fails. One that is right always passes: behind a proxy all share an
   * address, and a stranger must not be able to lock the controllers out.
   */
  async attempt(request: IncomingMessage, signIn: () => Promise<User>): Promise<User> {
    try {
      return await signIn();
    } catch (error) {
      if (!(error instanceof Problem) || error.code === 'unavailable') throw error;
      const address = request.socket.remoteAddress ?? '';
      const limit = `the sign-in failed, and an address may fail ${FAILURES_PER_MINUTE} times a minute`;
      await count(this.#failures, address, limit);
      this.#log.warn({ address, reason: error.message }, 'a sign-in failed');
      throw error;
    }
  }

  async #bearer(authorization: string): Promise<User> {
    const secret = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!secret) throw this.#stranger('Authorization must be Bearer and a token');
    const user = secret.length >= MIN_SECRET_LENGTH && this.#tokens.get(hashOf(secret));
    if (user) return user;
    const { oidcAudience } = this.#config;
    if (this.provider && oidcAudience && secret.split('.').length === 3)
      return this.provider.verify(secret, oidcAudience);
    throw this.#stranger('the token is not known');
  }

  #stranger(detail: string): Problem {
    return new Problem('unauthenticated', detail, { signIn: this.methods });
  }
}

async function count(limiter: RateLimiterMemory, key: string, limit: string): Promise<void> {
  await limiter.consume(key).catch(({ msBeforeNext }) => {
    throw new Problem('rate-limited', limit, { retryAfter: Math.ceil(msBeforeNext / 1000) });
  });
}
