import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { fetchJars } from './jars.ts';
import { freeAddresses } from './kafka.ts';

const here = (file: string): string => join(import.meta.dirname, file);
const START_TIMEOUT_MS = 90_000;

/** Hazelcast's flags for any JVM that embeds it, with settings that keep it on loopback and stop it phoning home. */
export const HAZELCAST_FLAGS: readonly string[] = [
  `@${here('hazelcast.args')}`,
  `-Dhazelcast.config=${here('hazelcast.yaml')}`,
];

const SMALL = [
  '-Xmx256m',
  '-XX:+UseSerialGC',
  '-XX:-UsePerfData',
  '-XX:TieredStopAtLevel=1',
  '-Dhz.jet.enabled=false',
];

export interface HazelcastMember {
  address: string;
  /** Starts it empty. It joins the members that run. */
  start(): Promise<void>;
  /** As `kill -9`. */
  kill(): Promise<void>;
  signal(signal: 'SIGSTOP' | 'SIGCONT'): void;
}

const hazelcastClassPath = async (): Promise<string> =>
  join(await fetchJars('hazelcast', here('hazelcast.pom.xml')), '*');

/** Runs a Java source file with Hazelcast on its class path, and gives what it prints. */
export async function runWithHazelcast(source: string, ...inputs: string[]): Promise<string> {
  const command = [...SMALL, '-cp', await hazelcastClassPath(), source, ...inputs];
  return (await promisify(execFile)('java', command)).stdout;
}

/** The names that Hazelcast gave the indexes of these maps. */
export async function indexesOn({ address }: HazelcastMember, maps: string[]): Promise<string[]> {
  return (await runWithHazelcast(here('hazelcast-indexes.java'), address, ...maps)).trim().split('\n');
}

/** The members of a cluster named `omloop`, on free loopback ports. None is started yet. */
export async function hazelcastMembers(count: number): Promise<HazelcastMember[]> {
  const classPath = await hazelcastClassPath();
  const addresses = await freeAddresses(count);
  return addresses.map((address) => {
    const network = [
      `-Dhz.network.port.port=${address.split(':')[1]}`,
      '-Dhz.network.port.autoincrement=false',
      '-Dhz.network.join.tcpip.enabled=true',
      `-Dhz.network.join.tcpip.members=${addresses.join(',')}`,
    ];
    const main = ['-cp', classPath, 'com.hazelcast.core.server.HazelcastMemberStarter'];
    return member(address, [...HAZELCAST_FLAGS, ...SMALL, ...network, ...main]);
  });
}

function member(address: string, command: string[]): HazelcastMember {
  let child: ChildProcess | undefined;
  const kill = (): boolean => child?.kill('SIGKILL') ?? false;
  return {
    address,
    async start() {
      const started = spawn('java', command, { stdio: ['ignore', 'ignore', 'pipe'] });
      child = started;
      process.once('exit', kill);
      started.once('exit', () => process.off('exit', kill));
      let log = '';
      started.stderr.on('data', (text) => {
        log += text;
      });
      const deadline = Date.now() + START_TIMEOUT_MS;
      for (; !log.includes('is STARTED'); await sleep(100)) {
        if (started.exitCode !== null || Date.now() > deadline)
          throw new Error(`Hazelcast did not start:\n${log.slice(-4000)}`);
      }
    },
    async kill() {
      if (child && kill()) await once(child, 'exit');
    },
    signal: (signal) => void child?.kill(signal),
  };
}
