import { hostname } from 'node:os';
import type { Member } from '../../domain/api.ts';
import type { Config } from '../config.ts';
import { VERSION } from '../version.ts';

export type Identity = Pick<Member, 'node' | 'url' | 'site' | 'version'>;

/** How a node that listens at a URL is known to the others. */
export function identityOf({ node, advertise, site }: Config, listening: string): Identity {
  const url = new URL(listening);
  if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = hostname();
  return { node: node ?? `${hostname()}:${url.port}`, url: advertise ?? url.origin, site, version: VERSION };
}
