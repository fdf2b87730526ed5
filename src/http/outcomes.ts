import type { WebSocket } from 'ws';
import type { CommandOutcome } from '../../domain/api.ts';
import type { Store } from '../../mapstore/store.ts';
import type { Leadership } from '../leadership.ts';
import { addressOf } from '../loop/commands.ts';
import type { Loop } from '../loop/loop.ts';

/** Brings each command's outcome to the client that sent it, at least once: only a pong shows that it arrived. */
export class Outcomes {
  readonly #loop: Loop;
  readonly #store: Store;
  readonly #leadership: Leadership;
  readonly #sockets = new Map<string, Set<WebSocket>>();

  constructor(loop: Loop, store: Store, leadership: Leadership) {
    this.#leadership = leadership;
    this.#loop = loop;
    this.#store = store;
  }

  async welcome(socket: WebSocket, client: string, by: string | undefined): Promise<void> {
    const address = addressOf({ client, by });
    const { commands } = this.#loop;
    const sockets = this.#sockets.getOrInsert(address, new Set()).add(socket);
    socket.on('close', () => sockets.delete(socket) && sockets.size === 0 && this.#sockets.delete(address));
    socket.on('pong', (command) => this.#leadership.noteDelivered(address, String(command)));
    try {
      for (const command of commands.owedTo(address)) {
        const outcome = await this.#store.command(command);
        if (outcome) send(socket, JSON.parse(outcome));
      }
    } catch {
      // The store is down. They stay owed, and the client can ask for each.
    }
  }

  push(outcome: CommandOutcome): void {
    for (const socket of this.#sockets.get(addressOf(outcome)) ?? []) send(socket, outcome);
  }
}

function send(socket: WebSocket, outcome: CommandOutcome): void {
  if (socket.readyState !== socket.OPEN) return;
  socket.send(JSON.stringify({ type: 'outcome', ...outcome }));
  if (outcome.status !== 'pending') socket.ping(outcome.command);
}
