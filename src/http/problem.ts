import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import type { SignInMethod } from '../../domain/api.ts';
import { Refusal } from '../../domain/refusal.ts';
import { QueryError } from '../../grid/predicate.ts';
import { StoreError } from '../../mapstore/store.ts';
import { Unavailable } from '../loop/queue.ts';

const STATUSES = {
  'invalid-event': 400,
  'invalid-query': 400,
  'invalid-request': 400,
  unauthenticated: 401,
  forbidden: 403,
  'forbidden-host': 403,
  'forbidden-origin': 403,
  'not-found': 404,
  'too-large': 413,
  'unsupported-type': 415,
  'rate-limited': 429,
  internal: 500,
  unavailable: 503,
} as const;

export const MAX_BODY_BYTES = 64 * 2 ** 20;

interface Advice {
  readonly signIn?: readonly SignInMethod[];
  /** Seconds. */
  readonly retryAfter?: number;
}

/** An error as RFC 9457 problem details, with a stable `code`. */
export class Problem extends Error {
  readonly code: keyof typeof STATUSES;
  readonly #advice: Advice;

  constructor(code: Problem['code'], detail: string, advice: Advice = {}) {
    super(detail);
    this.code = code;
    this.#advice = advice;
  }

  get status(): number {
    return STATUSES[this.code];
  }

  get headers(): Record<string, string> {
    const { retryAfter = this.code === 'unavailable' ? 2 : undefined } = this.#advice;
    return {
      'content-type': 'application/problem+json',
      ...(this.code === 'unauthenticated' && { 'www-authenticate': 'Bearer realm="omloop"' }),
      ...(retryAfter !== undefined && { 'retry-after': String(retryAfter) }),
    };
  }

  toJSON(): object {
    const { code, status, message } = this;
    return {
      type: 'about:blank',
      title: STATUS_CODES[status],
      status,
      code,
      detail: message,
      ...this.#advice,
    };
  }
}

export function asProblem(error: Error & { status?: number }): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof Refusal) return new Problem('invalid-event', error.message);
  if (error instanceof QueryError) return new Problem('invalid-query', error.message);
  if (error instanceof Unavailable || error instanceof StoreError)
    return new Problem('unavailable', error.message);
  if (error.status === 415) return new Problem('unsupported-type', error.message);
  if (error.status && error.status < 500) return new Problem('invalid-request', error.message);
  return new Problem('internal', 'the service failed; its log has the cause');
}

/** Answers a request for a WebSocket, which has no response to write to. */
export function refuseUpgrade(socket: Duplex, problem: Problem): void {
  const status = `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}`;
  const headers = Object.entries(problem.headers).map(([name, value]) => `${name}: ${value}`);
  const lines = [status, 'connection: close', ...headers, '', JSON.stringify(problem)];
  socket.end(lines.join('\r\n'), () => socket.destroy());
}
