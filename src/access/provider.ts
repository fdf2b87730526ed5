import { createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from 'jose';
import * as client from 'openid-client';
import type { Logger } from 'pino';
import type { Config } from '../config.ts';
import { Problem } from '../http/problem.ts';
import { ROLES, type User } from './roles.ts';

const TIMEOUT_SECONDS = 10;
const RETRY_MILLISECONDS = 1000;
const MAX_NAME_LENGTH = 256;

type Claims = Readonly<Record<string, unknown>>;

interface Discovered {
  readonly server: client.Configuration;
  readonly keys: JWTVerifyGetKey;
}

/** An OpenID Connect provider. It is first asked when someone needs it, so the service starts without it. */
export class Provider {
  readonly #config: Config;
  readonly #log: Logger;
  #discovered: Promise<Discovered> | undefined;

  constructor(config: Config, log: Logger) {
    this.#config = config;
    this.#log = log;
  }

  /** Where to send the browser, and what it must bring back to `finish`. */
  async begin(callback: URL, askAgain: boolean): Promise<{ url: URL; checks: string }> {
    const { server } = await this.#discover();
    const [state, nonce, verifier] = [
      client.randomState(),
      client.randomNonce(),
      client.randomPKCECodeVerifier(),
    ];
    const url = client.buildAuthorizationUrl(server, {
      redirect_uri: callback.href,
      scope: [...new Set(['openid', ...this.#config.oidcScopes])].join(' '),
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      ...(askAgain && { prompt: 'login' }),
    });
    return { url, checks: [state, nonce, verifier].join('.') };
  }

  async finish(callback: URL, checks = ''): Promise<User> {
    const [expectedState, expectedNonce, pkceCodeVerifier] = checks.split('.');
    if (!expectedState || !expectedNonce || !pkceCodeVerifier)
      throw new Problem('unauthenticated', 'this sign-in began elsewhere, or too long ago');
    const { server } = await this.#discover();
    let claims: Claims;
    try {
      const expected = { expectedState, expectedNonce, pkceCodeVerifier };
      const tokens = await client.authorizationCodeGrant(server, callback, expected);
      const identity = tokens.claims() as client.IDToken;
      // Some providers put no more than the subject in the ID token.
      const wanted = [this.#config.oidcNameClaim, this.#config.oidcRolesClaim];
      const lacking = wanted.some((path) => claimAt(identity, path) === undefined);
      claims =
        lacking && server.serverMetadata().userinfo_endpoint
          ? { ...(await client.fetchUserInfo(server, tokens.access_token, identity.sub)), ...identity }
          : identity;
    } catch (error) {
      throw new Problem('unauthenticated', `the provider did not confirm the sign-in (${causeOf(error)})`);
    }
    return this.#userOf(claims, Infinity);
  }

  /** The user of an access token that the provider signed for this audience. */
  async verify(jwt: string, audience: string): Promise<User> {
    const { server, keys } = await this.#discover();
    const expected = { issuer: server.serverMetadata().issuer, audience, requiredClaims: ['exp', 'sub'] };
    const { payload } = await jwtVerify(jwt, keys, expected).catch((error) => {
      // What jose has no code of its own for is a failure to fetch the keys.
      const unreachable = ['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID'].includes(error.code);
      throw error instanceof errors.JOSEError && !unreachable
        ? new Problem('unauthenticated', `the token is not valid (${error.code})`)
        : unavailable(error);
    });
    return this.#userOf(payload, 1000 * (payload.exp as number));
  }

  #userOf(claims: Claims, endMilliseconds: number): User {
    const { oidcNameClaim, oidcRolesClaim, oidcRoles, tokens } = this.#config;
    const name = String(claimAt(claims, oidcNameClaim) || claims.sub);
    if (name.length > MAX_NAME_LENGTH)
      throw new Problem('forbidden', `a name may have ${MAX_NAME_LENGTH} characters at most`);
    if (tokens.some((token) => token.name === name))
      throw new Problem('forbidden', `${name} is the name of a token, so it cannot be a person's`);
    const values = [claimAt(claims, oidcRolesClaim)].flat();
    const granted = oidcRoles.filter(({ value }) => values.includes(value));
    const role = ROLES.findLast((each) => granted.some(({ role }) => role === each));
    if (!role) throw new Problem('forbidden', `${name} has no role in the claim ${oidcRolesClaim}`);
    return { name, role, endMilliseconds };
  }

  #discover(): Promise<Discovered> {
    this.#discovered ??= discover(this.#config).catch((error) => {
      const problem = unavailable(error);
      this.#log.warn(problem.message);
      setTimeout(() => {
        this.#discovered = undefined;
      }, RETRY_MILLISECONDS).unref();
      throw problem;
    });
    return this.#discovered;
  }
}

async function discover({
  oidcIssuer = '',
  oidcClientId = '',
  oidcClientSecret,
}: Config): Promise<Discovered> {
  const issuer = new URL(oidcIssuer);
  const proof = oidcClientSecret ? client.ClientSecretBasic(oidcClientSecret) : client.None();
  const server = await client.discovery(issuer, oidcClientId, undefined, proof, {
    timeout: TIMEOUT_SECONDS,
    // The configuration allows plain HTTP on loopback alone.
    execute: issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [],
  });
  return { server, keys: createRemoteJWKSet(new URL(server.serverMetadata().jwks_uri ?? '')) };
}

/** A claim by its own name, which may be a URL, or else by a path such as `realm_access.roles`. */
function claimAt(claims: Claims, path: string): unknown {
  return claims[path] ?? path.split('.').reduce<unknown>((value, key) => (value as Claims)?.[key], claims);
}

function unavailable(error: unknown): Problem {
  return new Problem('unavailable', `the sign-in provider cannot be used (${causeOf(error)})`);
}

/** A code alone: the errors themselves hold requests and responses, and so secrets. */
function causeOf(thrown: unknown): string {
  const { code, cause, name } = thrown as { code?: unknown; cause?: { code?: string }; name: string };
  const { error = '' } =
    thrown instanceof client.WWWAuthenticateChallengeError
      ? thrown.cause[0].parameters
      : (thrown as { error?: string });
  if (/^[a-z_]{1,40}$/.test(error)) return error;
  return typeof code === 'string' ? code : (cause?.code ?? name);
}
