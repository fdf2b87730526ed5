import { randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import type { Logger } from 'pino';
import type { Roll } from '../../mapstore/cluster/roll.ts';
import type { Identity } from '../cluster/identity.ts';
import type { Config } from '../config.ts';
import { Copy } from './copy.ts';
import { type Host, place } from './placement.ts';

interface NodeState extends Identity, Host {
  /** The networks of which it has a copy that is ready. */
  readonly serves: readonly string[];
}

/** Keeps this node's share of the networks running. With no roll, as on SQLite, its share is all of them. */
export class Spread {
  readonly copies: ReadonlyMap<string, Copy>;
  readonly #id = randomUUID();
  readonly #config: Config;
  readonly #self: Identity & Host;
  readonly #roll: Roll | undefined;
  readonly #log: Logger;
  #others: NodeState[] = [];
  #placement = { hosts: '', nodes: new Map<string, string[]>() };
  #isCutOff = false;

  constructor(configs: readonly Config[], identity: Identity, roll: Roll | undefined, log: Logger) {
    const own = { node: identity.node, advertise: identity.url };
    this.copies = new Map(configs.map((config) => [config.network, new Copy({ ...config, ...own }, log)]));
    this.#config = configs[0];
    this.#self = { ...identity, cores: availableParallelism() };
    this.#roll = roll;
    this.#log = log;
  }

  /** The URL of another node that serves a network. */
  elsewhere(network: string): string | undefined {
    const [leader] = this.#placement.nodes.get(network) ?? [];
    const serving = this.#others.filter(({ serves }) => serves.includes(network));
    return (serving.find(({ node }) => node === leader) ?? serving[0])?.url;
  }

  /** Without the store, it goes by the nodes that it last saw. */
  async survey(): Promise<void> {
    if (!this.#roll) return;
    const { node, site } = this.#self;
    const serves = [...this.copies].flatMap(([network, { ready }]) => (ready ? network : []));
    try {
      await this.#roll.renew(this.#id, { ...this.#self, serves }, Math.round(1000 * this.#config.lease));
      const present = [...(await this.#roll.present<NodeState>()).values()];
      const others = present.filter((other) => other.site === site && other.node !== node);
      this.#others = [...new Map(others.map((other) => [other.node, other])).values()];
      this.#isCutOff = false;
    } catch (error) {
      if (!this.#isCutOff)
        this.#log.warn({ reason: (error as Error).message }, 'cannot share the networks with other nodes');
      this.#isCutOff = true;
    }
  }

  /** Starts what belongs here, a few at a time, and stops what does not once it is served where it belongs. */
  adjust(): void {
    const { node, cores } = this.#self;
    const hosts = [this.#self, ...this.#others];
    const key = JSON.stringify(hosts.map((host) => `${host.cores} ${host.node}`).sort());
    if (key !== this.#placement.hosts)
      this.#placement = { hosts: key, nodes: place([...this.copies.keys()], hosts, this.#config.copies) };

    let starting = [...this.copies.values()].filter(({ isStarting }) => isStarting).length;
    for (const [network, copy] of this.copies) {
      const nodes = this.#placement.nodes.get(network) as string[];
      const serves = (name: string): boolean =>
        this.#others.some((other) => other.node === name && other.serves.includes(network));
      copy.prefer(nodes[0] === node);
      if (!nodes.includes(node)) {
        if (!copy.url || nodes.every(serves)) void copy.stop();
      } else if (!copy.isRunning && starting < cores) {
        copy.start();
        if (copy.isStarting) starting++;
      }
    }
  }

  async stopCopies(): Promise<void> {
    await Promise.all(Array.from(this.copies.values(), (copy) => copy.stop()));
  }

  /** If the store cannot be told, the others find out when the lease lapses. */
  async leave(): Promise<void> {
    await this.#roll?.leave(this.#id).catch(() => {});
  }
}
