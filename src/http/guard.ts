import type { IncomingMessage } from 'node:http';
import { isLoopback } from '../config.ts';
import { Problem } from './problem.ts';

/** Keeps out other sites' pages, which a browser would let post to loopback, or reach by a rebound name. */
export function guard({ headers: { host = '', origin } }: IncomingMessage): void {
  const hostname = URL.parse(`http://${host}`)?.hostname.replace(/^\[(.*)\]$/, '$1');
  if (!hostname || !isLoopback(hostname))
    throw new Problem('forbidden-host', 'the Host must be a loopback address');
  if (origin !== undefined && URL.parse(origin)?.host !== host) {
    throw new Problem('forbidden-origin', "the Origin must be the service's own");
  }
}
