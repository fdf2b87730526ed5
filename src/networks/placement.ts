import { hash } from 'node:crypto';

export interface Host {
  readonly node: string;
  readonly cores: number;
}

/**
 * Gives each network its nodes, the one that is to lead first. Each node gets a share of the leaders, and of the
 * followers, in proportion to its cores. Every node works this out alike, and few networks move when the nodes change.
 */
export function place(
  networks: readonly string[],
  hosts: readonly Host[],
  copies: number,
): Map<string, string[]> {
  const placed = new Map(networks.map((network): [string, string[]] => [network, []]));
  const ordered = hosts.toSorted((a, b) => (a.node < b.node ? -1 : 1));
  const loads = new Map(ordered.map(({ node }) => [node, 0]));
  const pairs = networks
    .flatMap((network) =>
      ordered.map(({ node }) => ({ network, node, liking: hash('sha256', `${network}\n${node}`) })),
    )
    .sort((a, b) => (a.liking < b.liking ? -1 : 1));
  const put = (nodes: string[], node: string): void => {
    nodes.push(node);
    loads.set(node, (loads.get(node) as number) + 1);
  };

  for (let copy = 0; copy < Math.min(copies, hosts.length); copy++) {
    const shares = new Map(loads);
    for (const _ of networks) {
      const { node } = leastLoaded(ordered, shares);
      shares.set(node, (shares.get(node) as number) + 1);
    }
    for (const { network, node } of pairs) {
      const nodes = placed.get(network) as string[];
      const hasRoom = (loads.get(node) as number) < (shares.get(node) as number);
      if (nodes.length === copy && hasRoom && !nodes.includes(node)) put(nodes, node);
    }
    // What room is left may be on a node that has the network already.
    for (const nodes of placed.values()) {
      const free = ordered.filter(({ node }) => !nodes.includes(node));
      if (nodes.length === copy) put(nodes, leastLoaded(free, loads).node);
    }
  }
  return placed;
}

function leastLoaded(hosts: readonly Host[], loads: ReadonlyMap<string, number>): Host {
  const perCore = ({ node, cores }: Host): number => ((loads.get(node) as number) + 0.5) / cores;
  return hosts.reduce((best, host) => (perCore(host) < perCore(best) ? host : best));
}
