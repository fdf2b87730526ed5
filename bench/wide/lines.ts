import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { summary } from '../statistics.ts';

const PROBE_MILLISECONDS = 10;
const PATIENCE_MILLISECONDS = 60_000;

export interface Timing {
  readonly seconds: number;
  /** The slowest answer to a health probe meanwhile. */
  readonly probeSeconds?: number;
  /** The longest that a desk went without a frame. With nothing to tell, one comes every 0.75 s. */
  readonly frameSeconds?: number;
}

/** One line of the table. */
export interface Line extends Timing {
  readonly work: string;
  readonly input: string;
}

export const counted = (count: number, noun: string): string => `${count.toLocaleString('en')} ${noun}`;

export function tableOf(lines: readonly Line[]): string {
  const head = ['Work', 'Input', 'Time, ms', 'Slowest probe, ms', 'Longest wait for a desk frame, ms'];
  const rows = lines.map(({ work, input, seconds, probeSeconds, frameSeconds }) => [
    work,
    input,
    ...[seconds, probeSeconds, frameSeconds].map((each) => (each ? summary([each * 1000]) : '')),
  ]);
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export async function timed(work: () => Promise<unknown>): Promise<Timing> {
  const started = performance.now();
  await work();
  return { seconds: (performance.now() - started) / 1000 };
}

export async function until(isSo: () => Promise<boolean>): Promise<void> {
  for (const end = performance.now() + PATIENCE_MILLISECONDS; !(await isSo()); await sleep(20))
    if (performance.now() > end) throw new Error(`waited in vain for ${isSo}`);
}

/** Opens the WebSocket, and waits for the first message that starts with `opening`. */
export async function openStream(url: string, query: string, opening: string): Promise<WebSocket> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/stream?${query}`);
  await new Promise((resolve, reject) => {
    socket.on('error', reject);
    socket.on('message', (data: Buffer) => {
      if (data.toString('latin1', 0, opening.length) === opening) resolve(undefined);
    });
  });
  return socket;
}

/** Resolves when the desk has its whole picture. */
export const openDesk = (url: string): Promise<WebSocket> =>
  openStream(url, 'view=desk', '{"type":"frame","whole":true');

/** Times `work` while a desk is open and the service's health is probed. */
export async function watched(url: string, work: () => Promise<unknown>): Promise<Timing> {
  const desk = await openDesk(url);
  let [probeSeconds, frameSeconds, lastFrame, working] = [0, 0, performance.now(), true];
  desk.on('message', () => {
    frameSeconds = Math.max(frameSeconds, (performance.now() - lastFrame) / 1000);
    lastFrame = performance.now();
  });
  const probe = async (): Promise<void> => {
    for (; working; await sleep(PROBE_MILLISECONDS)) {
      const { seconds } = await timed(async () => (await fetch(`${url}/health/live`)).text());
      probeSeconds = Math.max(probeSeconds, seconds);
    }
  };
  const workAndFrame = async (): Promise<Timing> => {
    try {
      const timing = await timed(work);
      await once(desk, 'message');
      return timing;
    } finally {
      working = false;
      desk.terminate();
    }
  };
  const [, { seconds }] = await Promise.all([probe(), workAndFrame()]);
  return { seconds, probeSeconds, frameSeconds };
}
