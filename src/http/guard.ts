import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { hostnameOf, isLoopback, signInMethods } from '../access/settings.ts';
import type { Config } from '../config.ts';
import { Problem } from './problem.ts';

export type Guard = (request: IncomingMessage) => void;

/** Keeps out other sites' pages, which a browser would let post to the service, or reach by a rebound name. */
export function guardOf(config: Config): Guard {
  const { publicUrl = '', allowedHosts, host: listening } = config;
  const names = new Set([hostnameOf(publicUrl), listening.toLowerCase(), ...allowedHosts]);
  const published = URL.parse(publicUrl);
  // An address cannot be rebound, and probes come by one.
  const anyAddress = signInMethods(config).length > 0;

  return ({ headers: { host = '', origin } }) => {
    const name = hostnameOf(`http://${host}`);
    if (!name || !(names.has(name) || isLoopback(name) || (anyAddress && isIP(name))))
      throw new Problem('forbidden-host', 'the Host must be loopback, or in --public-url or --allowed-hosts');
    if (origin === undefined || origin === published?.origin) return;
    // The public name under another scheme is another site.
    if (URL.parse(origin)?.host !== host || host === published?.host)
      throw new Problem('forbidden-origin', "the Origin must be the service's own");
  };
}
