import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { WebSocket } from 'ws';
import type { Snapshot, Status } from '../domain/api.ts';
import type { Replay } from './posting.ts';
import { percentile } from './statistics.ts';

const SECONDS = 20;
const SPEED = 10;

/** Follows the storm with many WebSocket clients, and fails unless each gets every change, in order. */
export async function fanOut(
  url: string,
  replay: Replay,
  { clients, stalled }: { clients: number; stalled: number },
): Promise<Record<string, number>> {
  const head = async (): Promise<Snapshot['seq']> =>
    ((await (await fetch(`${url}/api/status`)).json()) as Status).seq;
  const first = await head();
  const sockets: WebSocket[] = [];
  const seen: number[] = [];
  /** By change: when the request that brought it about was sent, and when the last client had it. */
  const times = new Map<number, [sent: number, last: number]>();
  let sent = 0;
  for (let index = 0; index < clients + stalled; index++) {
    // A desk's picture is larger than the system's buffers, so one that does not read stalls at once.
    const query = index < clients ? `after=${first}` : 'view=desk';
    const socket = new WebSocket(`${url.replace('http', 'ws')}/api/stream?${query}`);
    await once(socket, 'open');
    sockets.push(socket);
    if (index >= clients) socket.pause();
    else {
      seen[index] = first;
      socket.on('message', (data: Buffer) => {
        const seq = Number(/"seq":(\d+)/.exec(data.toString('latin1', 0, 120))?.[1]);
        if (seq !== ++seen[index]) throw new Error(`a client got change ${seq} in place of ${seen[index]}`);
        times.set(seq, [times.get(seq)?.[0] ?? sent, performance.now()]);
      });
    }
  }

  await replay.play(SECONDS, SPEED, () => {
    sent = performance.now();
  });
  const last = await head();
  for (let waited = 0; seen.some((seq) => seq < last); waited++) {
    if (waited > 300) throw new Error('a client did not get every change');
    await setTimeout(100);
  }
  for (const socket of sockets) socket.terminate();
  const delays = [...times.values()].map(([from, to]) => Math.round(to - from));
  return { changes: last - first, 'p50, ms': percentile(delays, 0.5), 'p99, ms': percentile(delays, 0.99) };
}
