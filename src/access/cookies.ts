import type { IncomingMessage } from 'node:http';
import { parseCookie } from 'cookie';
import type { CookieOptions, Response } from 'express';
import { DEFAULT_NETWORK } from '../../mapstore/networks.ts';
import type { Config } from '../config.ts';

/** A cookie that no script can read, and that no other site's page can post with. */
export class Cookie {
  readonly #name: string;
  readonly #options: CookieOptions;

  constructor(purpose: string, { publicUrl = '', network }: Config) {
    const secure = publicUrl.startsWith('https:');
    // With this prefix a browser lets no neighbouring host set it.
    this.#name = `${secure ? '__Host-' : ''}omloop-${purpose}${network === DEFAULT_NETWORK ? '' : `-${network}`}`;
    // A strict cookie would not come along on the way back from the provider.
    this.#options = { httpOnly: true, sameSite: 'lax', secure };
  }

  read({ headers }: IncomingMessage): string | undefined {
    return parseCookie(headers.cookie ?? '')[this.#name];
  }

  write(response: Response, value: string, lifeMilliseconds: number): void {
    response.cookie(this.#name, value, { ...this.#options, maxAge: lifeMilliseconds });
  }

  clear(response: Response): void {
    response.clearCookie(this.#name, this.#options);
  }
}
