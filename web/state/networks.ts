const [, ROOT = '/', NETWORK = ''] =
  /^(.*?\/)(?:networks\/([^/]+)\/)?[^/]*$/.exec(globalThis.location?.pathname) ?? [];

/** The path of a network's desk. */
export function deskOf(network: string): string {
  return `${ROOT}networks/${encodeURIComponent(network)}/`;
}

/** A key in the tab's storage. What was typed or sent for one network must not turn up in another. */
export function storageKey(name: string): string {
  return NETWORK ? `omloop-${name}/${NETWORK}` : `omloop-${name}`;
}
