import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { stringify } from 'yaml';
import { fetchJars } from './jars.ts';
import { freeAddresses } from './kafka.ts';

export interface CassandraNode {
  readonly datacenter: string;
  readonly address: string;
  /** Of an archive in a keyspace, through this node. */
  urlOf(keyspace: string): string;
  /** What it has logged since it last started. */
  log(): string;
  /** Starts it again, at its address and with its data. */
  start(): Promise<void>;
  /** As `kill -9`. */
  kill(): Promise<void>;
  signal(signal: 'SIGSTOP' | 'SIGCONT'): void;
}

export interface TestCassandra {
  /** Of the keyspace `omloop`, through the first node. */
  readonly url: string;
  readonly nodes: readonly CassandraNode[];
  stop(): Promise<void>;
}

const here = (file: string): string => join(import.meta.dirname, file);
const START_TIMEOUT_MS = 240_000;

/** Cassandra 5.0 sets a security manager, which Java no longer allows. */
function java17(): string {
  const named = process.env.OMLOOP_TEST_JDK17;
  const [java] = named ? [join(named, 'bin/java')] : globSync('/usr/lib/jvm/*-17*/bin/java');
  if (!java) throw new Error('Cassandra needs Java 17: install it, or name its folder in OMLOOP_TEST_JDK17');
  return java;
}

/**
 * Starts a cluster with one node in each of these data centres, which has these settings over the usual ones.
 * The driver takes all nodes to have one port, so they are at 127.0.0.1, 127.0.0.2 and so on.
 */
export async function startCassandra(
  datacenters: Readonly<Record<string, object>> = { datacenter1: {} },
  javaFlags: readonly string[] = [],
): Promise<TestCassandra> {
  const jars = await fetchJars('cassandra', here('cassandra.pom.xml'));
  const [port, storagePort] = (await freeAddresses(2)).map((address) => Number(address.split(':')[1]));
  const root = mkdtempSync(join(tmpdir(), 'omloop-cassandra-'));
  const hosts = Object.keys(datacenters).map((_, index) => `127.0.0.${index + 1}`);
  const nodes = Object.entries(datacenters).map(([datacenter, own], index) => {
    const folder = join(root, datacenter);
    const settings = {
      cluster_name: 'omloop',
      // The first node owns the whole ring but for a token, and so has the one copy of the users.
      initial_token: String(index),
      num_tokens: 1,
      partitioner: 'org.apache.cassandra.dht.Murmur3Partitioner',
      endpoint_snitch: 'GossipingPropertyFileSnitch',
      listen_address: hosts[index],
      rpc_address: hosts[index],
      native_transport_port: port,
      storage_port: storagePort,
      // Otherwise a node that is killed can lose writes that it has acknowledged.
      commitlog_sync: 'batch',
      hints_flush_period: '500ms',
      hinted_handoff_throttle: '0KiB',
      seed_provider: [
        {
          class_name: 'org.apache.cassandra.locator.SimpleSeedProvider',
          parameters: [{ seeds: hosts.join(',') }],
        },
      ],
      ...own,
    };
    mkdirSync(folder);
    writeFileSync(join(folder, 'cassandra.yaml'), stringify(settings));
    writeFileSync(join(folder, 'cassandra-rackdc.properties'), `dc=${datacenter}\nrack=one\n`);
    return nodeIn(folder, jars, javaFlags, { datacenter, address: `${hosts[index]}:${port}` });
  });

  const cleanUp = (): void => {
    for (const node of nodes) void node.kill();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  };
  const stop = async (): Promise<void> => {
    await Promise.all(nodes.map((node) => node.kill()));
    process.off('exit', cleanUp);
    cleanUp();
  };
  process.once('exit', cleanUp);
  try {
    await Promise.all(nodes.map((node) => node.start()));
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: nodes[0].urlOf('omloop'), nodes, stop };
}

function nodeIn(
  folder: string,
  jars: string,
  javaFlags: readonly string[],
  { datacenter, address }: Pick<CassandraNode, 'datacenter' | 'address'>,
): CassandraNode {
  const command = [
    `@${here('cassandra.args')}`,
    ...javaFlags,
    `-javaagent:${globSync(join(jars, 'jamm-*.jar'))[0]}`,
    `-Dcassandra.config=${pathToFileURL(join(folder, 'cassandra.yaml'))}`,
    `-Dlogback.configurationFile=${here('cassandra.logback.xml')}`,
    `-Djava.io.tmpdir=${folder}`,
    ...['-cp', `${folder}:${join(jars, '*')}`, 'org.apache.cassandra.service.CassandraDaemon'],
  ];
  let child: ChildProcess | undefined;
  let log = '';
  return {
    datacenter,
    address,
    urlOf: (keyspace) => `cassandra://${address}/${keyspace}?datacenter=${datacenter}`,
    log: () => log,
    async start() {
      const started = spawn(java17(), command, { cwd: folder, stdio: ['ignore', 'pipe', 'pipe'] });
      [child, log] = [started, ''];
      const keep = (text: unknown): void => {
        log += text;
      };
      started.on('error', keep);
      for (const output of [started.stdout, started.stderr]) output.on('data', keep);
      const deadline = Date.now() + START_TIMEOUT_MS;
      for (; !log.includes('Startup complete'); await sleep(100)) {
        if ((started.exitCode ?? started.signalCode) !== null || Date.now() > deadline)
          throw new Error(`Cassandra did not start:\n${log.slice(-4000)}`);
      }
    },
    async kill() {
      if (child?.kill('SIGKILL')) await once(child, 'exit');
    },
    signal: (signal) => void child?.kill(signal),
  };
}
