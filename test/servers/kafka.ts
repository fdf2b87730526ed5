import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { mkdir, mkdtemp, open, readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { fetchJars } from './jars.ts';

export interface KafkaNode {
  id: number;
  address: string;
  /** A second listener, for SASL PLAIN as `omloop` with `test-password`. */
  saslAddress: string;
  /** As `kill -9`. */
  kill(): Promise<void>;
  /** Starts it again, on its ports and with its data. */
  start(): Promise<void>;
}

export interface TestKafka {
  brokers: string[];
  /** The first is also the controller. */
  nodes: KafkaNode[];
  stop(): Promise<void>;
}

export interface KafkaOptions {
  brokers?: number;
  /** Lines that override the usual properties, and more arguments for formatting the storage. */
  properties?: string[];
  formatFlags?: string[];
}

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const run = promisify(execFile);
const START_TIMEOUT_MS = 90_000;

/** Starts Apache Kafka on free loopback ports. It needs Java 17, and Maven on first use. */
export async function startKafka({
  brokers = 1,
  properties = [],
  formatFlags = [],
}: KafkaOptions = {}): Promise<TestKafka> {
  const jars = await fetchJars('kafka', here('pom.xml'));
  const java = ['-Xmx512m', '-XX:+UseSerialGC', '-XX:-UsePerfData', '-cp', join(jars, '*')];
  const shared = await readFile(here('kafka.properties'), 'utf8');
  const [controller, ...addresses] = await freeAddresses(1 + 2 * brokers);
  const clusterId = randomBytes(16).toString('base64url');
  const root = await mkdtemp(join(tmpdir(), 'omloop-kafka-'));
  const running = new Map<number, ChildProcess>();

  const cleanUp = (): void => {
    for (const child of running.values()) child.kill('SIGKILL');
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  };
  process.once('exit', cleanUp);

  const nodes = Array.from({ length: brokers }, (_, index): KafkaNode => {
    const id = index + 1;
    const cwd = join(root, String(id));
    const [address, saslAddress] = addresses.slice(2 * index);
    const listeners = `PLAINTEXT://${address},SASL://${saslAddress}`;
    const own = [
      `node.id=${id}`,
      `process.roles=broker${id === 1 ? ',controller' : ''}`,
      `controller.quorum.voters=1@${controller}`,
      `listeners=${listeners}${id === 1 ? `,CONTROLLER://${controller}` : ''}`,
      `advertised.listeners=${listeners}`,
      ...properties,
    ];
    // Codecs unpack their native libraries into the temporary folder.
    const flags = [...java, `-Djava.io.tmpdir=${cwd}`];
    return {
      id,
      address,
      saslAddress,
      async start() {
        if (!existsSync(cwd)) {
          await mkdir(cwd);
          await writeFile(join(cwd, 'config'), shared + own.join('\n'));
          const format = ['format', `--cluster-id=${clusterId}`, '--config=config', ...formatFlags];
          await run('java', [...flags, 'kafka.tools.StorageTool', ...format], { cwd });
        }
        const log = await open(join(cwd, 'log'), 'w');
        const child = spawn('java', [...flags, 'kafka.Kafka', 'config'], {
          cwd,
          stdio: ['ignore', log.fd, log.fd],
        });
        running.set(id, child);
        child.once('exit', () => running.delete(id));
        await log.close();
        await untilStarted(join(cwd, 'log'), () => running.has(id));
      },
      async kill() {
        const child = running.get(id);
        if (child?.kill('SIGKILL')) await once(child, 'exit');
      },
    };
  });

  const stop = async (): Promise<void> => {
    await Promise.all(nodes.map((node) => node.kill()));
    process.off('exit', cleanUp);
    cleanUp();
  };
  try {
    await Promise.all(nodes.map((node) => node.start()));
  } catch (error) {
    await stop();
    throw error;
  }
  return { brokers: nodes.map(({ address }) => address), nodes, stop };
}

/** Distinct loopback addresses that nothing listens on. */
export async function freeAddresses(count: number): Promise<string[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const addresses = servers.map((server) => `127.0.0.1:${(server.address() as AddressInfo).port}`);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return addresses;
}

async function untilStarted(logFile: string, isRunning: () => boolean): Promise<void> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  for (; ; await sleep(100)) {
    const log = await readFile(logFile, 'utf8');
    if (log.includes('Kafka Server started')) return;
    if (!isRunning() || Date.now() > deadline) throw new Error(`Kafka did not start:\n${log.slice(-4000)}`);
  }
}
