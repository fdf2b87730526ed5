import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Status } from '../domain/api.ts';
import { type Memory, megabytesOf } from './usage.ts';

/** Stores go here, since the system's temporary folder is often not on a real disk. */
export const CACHE = fileURLToPath(new URL('../.cache', import.meta.url));

const COMMAND = fileURLToPath(new URL('../dist/src/cli/main.js', import.meta.url));

const PATIENCE_MILLISECONDS = 300_000;

export interface Served {
  readonly url: string;
  readonly pid: number;
  status(): Promise<Status>;
  megabytes(figure: Memory): Promise<number>;
  stop(): Promise<unknown>;
  /** As `kill -9`. */
  kill(): Promise<unknown>;
}

/** Starts the built `omloop serve` on the event clock. */
export async function startServe(options: readonly string[]): Promise<Served> {
  const command = [COMMAND, 'serve', '--clock', 'events', '--port', '0', ...options];
  const child = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => {
      if (line.includes('"listening on ')) resolve(JSON.parse(line).url);
    });
    exited.then(() => reject(new Error('the service ended before it listened')), reject);
  });
  const pid = child.pid as number;
  const end = (signal: NodeJS.Signals): Promise<unknown> => {
    child.kill(signal);
    return exited;
  };
  return {
    url,
    pid,
    status: () => statusAt(url),
    megabytes: (figure) => megabytesOf(pid, figure),
    stop: () => end('SIGTERM'),
    kill: () => end('SIGKILL'),
  };
}

/** Waits until the service, or the network, at a URL has stored this many events. */
export async function untilStored(url: string, events: number): Promise<Status> {
  for (const deadline = Date.now() + PATIENCE_MILLISECONDS; Date.now() < deadline; await sleep(50)) {
    // A network may be starting, and a service that was busy with the plan may close a kept connection as it is used.
    const status = await statusAt(url).catch(() => undefined);
    if (status?.input.rejected) throw new Error('the service rejected an event');
    if (status && status.input.applied >= events) return status;
  }
  throw new Error(`${url} did not store ${events} events`);
}

async function statusAt(url: string): Promise<Status> {
  const response = await fetch(`${url}/api/status`);
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Status;
}
