import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Status } from '../domain/api.ts';

/** Stores go here, since the system's temporary folder is often not on a real disk. */
export const CACHE = fileURLToPath(new URL('../.cache', import.meta.url));

const COMMAND = fileURLToPath(new URL('../dist/src/cli/main.js', import.meta.url));

export interface Served {
  readonly url: string;
  readonly pid: number | undefined;
  status(): Promise<Status>;
  /** Resident memory, now or at its peak. */
  megabytes(figure: 'VmRSS' | 'VmHWM'): Promise<number>;
  stop(): Promise<unknown>;
}

/** Starts the built `omloop serve` on the event clock. */
export async function startServe(options: readonly string[]): Promise<Served> {
  const command = [COMMAND, 'serve', '--clock', 'events', '--port', '0', ...options];
  const child = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const { url } = JSON.parse((await once(createInterface(child.stdout), 'line'))[0]);
  return {
    url,
    pid: child.pid,
    status: async () => (await (await fetch(`${url}/api/status`)).json()) as Status,
    async megabytes(figure) {
      const kilobytes = new RegExp(`${figure}:\\s*(\\d+)`).exec(
        await readFile(`/proc/${child.pid}/status`, 'utf8'),
      )?.[1];
      return (Number(kilobytes) * 1024) / 1e6;
    },
    stop() {
      child.kill();
      return exited;
    },
  };
}
