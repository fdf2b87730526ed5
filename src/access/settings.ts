import { BlockList, isIPv6 } from 'node:net';
import type { SignInMethod } from '../../domain/api.ts';
import type { Config } from '../config.ts';

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  return host === 'localhost' || loopback.check(host, isIPv6(host) ? 'ipv6' : 'ipv4');
}

/** The name or address in a URL, without the brackets of IPv6; empty if it is no URL. */
export function hostnameOf(url: string): string {
  return URL.parse(url)?.hostname.replace(/^\[(.*)\]$/, '$1') ?? '';
}

export function signInMethods({ tokens, oidcIssuer }: Config): SignInMethod[] {
  return [...(oidcIssuer ? (['oidc'] as const) : []), ...(tokens.length > 0 ? (['token'] as const) : [])];
}

/** The settings that are unsafe, or useless, beside the others, each with the reason. */
export function accessFaults(config: Config): [keyof Config, string][] {
  const { host, publicUrl, tokens, oidcIssuer, oidcClientId } = config;
  const faults: [keyof Config, string][] = [];
  if (signInMethods(config).length === 0) {
    const reason = 'must be a loopback address until there is a sign-in: set --tokens or --oidc-issuer';
    if (!isLoopback(host)) faults.push(['host', reason]);
    if (publicUrl && !isLoopback(hostnameOf(publicUrl))) faults.push(['publicUrl', reason]);
  }
  if (new Set(tokens.map(({ hash }) => hash)).size < tokens.length)
    faults.push(['tokens', 'has two entries with the same secret']);
  if (!oidcIssuer) {
    for (const key of ['oidcClientId', 'oidcClientSecret', 'oidcAudience'] as const)
      if (config[key]) faults.push([key, 'needs --oidc-issuer']);
    return faults;
  }
  if (!oidcClientId) faults.push(['oidcIssuer', 'needs --oidc-client-id']);
  if (!publicUrl && !isLoopback(host))
    faults.push(['oidcIssuer', 'needs --public-url, to send people back to']);
  if (new URL(oidcIssuer).protocol === 'http:' && !isLoopback(hostnameOf(oidcIssuer)))
    faults.push(['oidcIssuer', 'must use https, unless it is on loopback']);
  return faults;
}
