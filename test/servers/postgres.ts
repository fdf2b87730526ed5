import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';

export interface TestPostgres {
  port: number;
  /** The server's data folder. */
  folder: string;
  /** The URL of a new, empty database. Its collation is not byte order, as in most real ones. */
  freshUrl(): Promise<string>;
  /** Runs SQL as the superuser, in the database of `url` if that is given. */
  sql(text: string, url?: string): Promise<Record<string, unknown>[]>;
  /** As `kill -9` of the server and all its processes. */
  kill(): Promise<void>;
  /** A fast, clean shutdown. */
  stop(): Promise<void>;
  /** Starts it again, on its port and with its data. */
  start(): Promise<void>;
  close(): Promise<void>;
}

export const PASSWORD = 'test-password';
const DEBIAN = '/usr/lib/postgresql';
const START_TIMEOUT_MS = 60_000;

function program(name: string): string {
  const [newest] = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  return newest && existsSync(join(DEBIAN, newest, 'bin', name)) ? join(DEBIAN, newest, 'bin', name) : name;
}

/** PostgreSQL refuses to run as root. */
function owner(): { uid: number; gid: number } | undefined {
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody']));
  return process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : undefined;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts PostgreSQL 15 or later on a free loopback port: a new one, or a streaming standby of another. */
export async function startPostgres(
  primary?: TestPostgres,
  tuning: readonly string[] = [],
): Promise<TestPostgres> {
  const [root, user, port] = [mkdtempSync(join(tmpdir(), 'omloop-postgres-')), owner(), await freePort()];
  const [folder, passwordFile] = [join(root, 'data'), join(root, 'password')];
  const asOwner = { ...user, cwd: root };
  const urlOf = (database: string): string => `postgres://omloop:${PASSWORD}@127.0.0.1:${port}/${database}`;
  let server: ChildProcess | undefined;
  let databases = 0;

  writeFileSync(passwordFile, PASSWORD, { mode: 0o644 });
  if (user) chownSync(root, user.uid, user.gid);
  const locale = ['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=nl'];
  const signIn = ['--username=omloop', '--auth=scram-sha-256', `--pwfile=${passwordFile}`];
  const source = `--dbname=postgres://omloop:${PASSWORD}@127.0.0.1:${primary?.port}/postgres`;
  const [maker, ...making] = primary
    ? ['pg_basebackup', `--pgdata=${folder}`, source, '--write-recovery-conf', '--checkpoint=fast']
    : ['initdb', folder, ...locale, ...signIn];
  await promisify(execFile)(program(maker), [...making, '--no-sync'], asOwner);

  async function sql(text: string, url = urlOf('postgres')) {
    const client = new pg.Client(url).on('error', () => {});
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }

  const isRunning = (): boolean => server?.exitCode === null && server.signalCode === null;

  /** Each process of the server leads a session of its own, so no one signal reaches them all. */
  function killAll(): void {
    if (!server || !isRunning()) return;
    server.kill('SIGSTOP');
    const listing = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' });
    for (const [pid, parent] of listing.split('\n').map((line) => line.trim().split(/\s+/).map(Number))) {
      if (parent === server.pid) process.kill(pid, 'SIGKILL');
    }
    server.kill('SIGKILL');
  }

  async function end(signal: () => void): Promise<void> {
    if (!server || !isRunning()) return;
    const exited = once(server, 'exit');
    signal();
    await exited;
  }

  async function start(): Promise<void> {
    const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'shared_buffers=32MB'];
    // The segments of a killed server would otherwise stay behind in /dev/shm.
    settings.push('dynamic_shared_memory_type=mmap', ...tuning);
    const flags = ['-D', folder, '-p', String(port), ...settings.flatMap((setting) => ['-c', setting])];
    let log = '';
    for (const until = Date.now() + START_TIMEOUT_MS; Date.now() < until; await sleep(50)) {
      // It exits at once while a process of a killed server still holds the shared memory.
      if (!isRunning()) {
        server = spawn(program('postgres'), flags, { ...asOwner, stdio: ['ignore', 'ignore', 'pipe'] });
        server.stderr?.on('data', (text) => {
          log = (log + text).slice(-2000);
        });
      }
      if (await sql('SELECT 1').catch(() => undefined)) return;
    }
    throw new Error(`PostgreSQL did not start:\n${log}`);
  }

  const cleanUp = (): void => {
    killAll();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  };
  process.once('exit', cleanUp);
  await start();

  return {
    port,
    folder,
    sql,
    start,
    async freshUrl() {
      const name = `omloop_${++databases}`;
      await sql(`CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    kill: () => end(killAll),
    stop: () => end(() => server?.kill('SIGINT')),
    async close() {
      await end(() => server?.kill('SIGQUIT'));
      process.off('exit', cleanUp);
      cleanUp();
    },
  };
}
