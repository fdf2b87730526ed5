/** Where a network's page and routes are. */
export function baseOf(network: string): string {
  return `/networks/${network}`;
}

/** The network that a request's path names, if it names one. */
export function networkIn(url = ''): string | undefined {
  return /^\/networks\/([^/?]*)/.exec(url)?.[1];
}
