import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import type { Service } from './service.ts';

/** A WebSocket client that resumes on the next node whenever its own closes. */
export class Listener {
  readonly client: string;
  /** The `seq` of each snapshot. */
  readonly snapshots: number[] = [];
  readonly changes: { seq: number }[] = [];
  /** The commands whose outcome it got. */
  readonly outcomes = new Set<string>();
  connections = 0;
  #stream: string | undefined;
  #socket: WebSocket | undefined;
  #closed = false;

  constructor(client: string, nodes: Service[], first: number) {
    this.client = client;
    void this.#listen(nodes, first);
  }

  get seq(): number | undefined {
    return this.changes.at(-1)?.seq ?? this.snapshots.at(-1);
  }

  close(): void {
    this.#closed = true;
    this.#socket?.terminate();
  }

  /** It does not ask whether a node is ready: one that is starting or stopping must serve it properly, or refuse. */
  async #listen(nodes: Service[], first: number): Promise<void> {
    for (let turn = first; !this.#closed; turn++) {
      const { url } = nodes[turn % nodes.length];
      const resume = this.#stream ? `&stream=${this.#stream}&after=${this.seq}` : '';
      if (url) {
        this.#socket = new WebSocket(`${url}/api/stream?client=${this.client}${resume}`)
          .on('open', () => this.connections++)
          .on('message', (text) => this.#take(JSON.parse(String(text))));
        await once(this.#socket, 'close').catch(() => {});
      }
      // Long enough to miss something.
      await sleep(200);
    }
  }

  #take({ type, ...message }): void {
    if (type === 'change') this.changes.push(message as { seq: number });
    else if (type === 'outcome') this.outcomes.add(message.command);
    else if (type === 'snapshot') {
      this.#stream = message.stream;
      this.snapshots.push(message.seq);
    }
  }
}
