import { hash, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { isRole, ROLES } from './roles.ts';

export const MIN_SECRET_LENGTH = 24;
export const TOKEN_NAME = /^[\p{L}\p{N}_.@-]{1,64}$/u;
export const TOKEN_NAME_RULE = 'a name of up to 64 letters, digits, ., _, @ and -';

/** What an HTTP header can carry. */
export const SECRET = /^[!-~]+$/;

const HASH = /^sha256-[\da-f]{64}$/i;

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** Secrets are long and random, so a fast hash will do. Looking one up by its hash leaks nothing through time. */
export function hashOf(secret: string): string {
  return `sha256-${hash('sha256', secret)}`;
}

const SHAPE = 'must be NAME:ROLE:sha256-HEX or NAME:ROLE:SECRET';

/** An entry of the `tokens` setting. An error repeats no part of it, since any part may be the secret. */
export const tokenEntry = z.string(SHAPE).transform((entry, context) => {
  const refuse = (message: string): never => {
    context.addIssue(message);
    return z.NEVER;
  };
  const [name, role, ...rest] = entry.split(':');
  const secret = rest.join(':');
  if (!secret) return refuse(SHAPE);
  if (!TOKEN_NAME.test(name)) return refuse(`must start with ${TOKEN_NAME_RULE}`);
  if (!isRole(role)) return refuse(`must have one of the roles ${ROLES.join(', ')}`);
  if (HASH.test(secret)) return { name, role, hash: secret.toLowerCase() };
  if (/^sha256-/i.test(secret)) return refuse('must have 64 hexadecimal digits after sha256-');
  if (secret.length < MIN_SECRET_LENGTH || !SECRET.test(secret))
    return refuse(`must have a secret of at least ${MIN_SECRET_LENGTH} ASCII characters, without spaces`);
  return { name, role, hash: hashOf(secret) };
});
