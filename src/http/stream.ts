import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Health, StreamMessage } from '../../domain/api.ts';
import type { OutboxRecord, Store } from '../../mapstore/store.ts';
import { hasEnded, type User } from '../access/roles.ts';
import { Frames } from '../desk/frames.ts';
import type { Leadership } from '../leadership.ts';
import type { Advance, Loop } from '../loop/loop.ts';
import { Unavailable } from '../loop/queue.ts';
import { RESUMABLE_CHANGES } from '../loop/reload.ts';
import { Outcomes } from './outcomes.ts';
import { Parameters } from './parameters.ts';
import { asProblem, Problem, refuseUpgrade } from './problem.ts';
import { Quota } from './quota.ts';
import { snapshotOf } from './snapshot.ts';

/** A client that has this much unread is cut off, and can resume. */
export const MAX_BACKLOG_BYTES = 32 * 2 ** 20;

const PING_MILLISECONDS = 30_000;
const EXPIRY_MILLISECONDS = 1000;

/** The close code for a sign-in that has ended. */
const SIGNED_OUT = 4401;

/** The standard's code for a service that has restarted. */
const RESUME = 1012;

interface Entrance {
  /** The WebSocket is also served under this path. */
  readonly base: string;
  /** Gives the user, or throws a problem. */
  admit(request: IncomingMessage): Promise<User>;
  readonly maxSockets: number;
}

interface Subscriber {
  readonly user: User;
  /** It gets frames in place of changes. */
  readonly isDesk: boolean;
  readonly connection: Duplex;
  answered: boolean;
}

/** Adds `type` to the text of a JSON object. */
const typed = (type: StreamMessage['type'], json: string): string => `{"type":"${type}",${json.slice(1)}`;

/** The WebSocket: a snapshot or what was missed, then every change. */
export class ChangeStream {
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: 1024, clientTracking: false });
  readonly #subscribers = new Map<WebSocket, Subscriber>();
  readonly #loop: Loop;
  readonly #leadership: Leadership;
  readonly #health: () => Health;
  readonly #entrance: Entrance;
  readonly #quota: Quota;
  readonly #frames: Frames;
  readonly #outcomes: Outcomes;
  readonly #timers = [
    setInterval(() => this.#ping(), PING_MILLISECONDS),
    setInterval(() => this.#expire(), EXPIRY_MILLISECONDS),
  ];
  #recent: readonly OutboxRecord[] = [];

  constructor(loop: Loop, store: Store, leadership: Leadership, health: () => Health, entrance: Entrance) {
    this.#entrance = entrance;
    this.#quota = new Quota(entrance.maxSockets, 'WebSockets open');
    this.#health = health;
    this.#loop = loop;
    this.#leadership = leadership;
    this.#frames = new Frames(loop, health);
    this.#outcomes = new Outcomes(loop, store, leadership);
    loop.on('advance', (advance) => this.#publish(advance));
    loop.on('reload', (recent) => {
      this.#recent = recent;
      this.#closeAll(RESUME, 'connect again to resume');
    });
  }

  async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on('error', () => socket.destroy());
    try {
      const user = await this.#entrance.admit(request);
      // The client may come from a node that was further on.
      await this.#leadership.catchUp();
      if (socket.destroyed) return;
      if (request.url?.split('?')[0].replace(this.#entrance.base, '') !== '/api/stream')
        throw new Problem('not-found', 'the WebSocket is at /api/stream');
      const parameters = new Parameters(request.url);
      const [client, stream, after] = [
        parameters.client(),
        parameters.text('stream'),
        parameters.count('after'),
      ];
      const { stream: own, written } = this.#loop.head;
      // A snapshot would take the client back in time.
      if (stream === own && (after ?? 0) > written.conflicts && !this.#health().ready)
        throw new Unavailable('this node is behind the client');
      socket.once('close', this.#quota.take(user));
      this.#server.handleUpgrade(request, socket, head, (opened) => {
        const isDesk = parameters.text('view') === 'desk';
        this.#subscribe(opened, { user, isDesk, connection: socket, answered: true });
        if (isDesk) this.#frames.welcome(opened);
        else this.#catchUp(opened, stream, after);
        if (client !== undefined) void this.#outcomes.welcome(opened, client, user.name);
      });
    } catch (error) {
      refuseUpgrade(socket, asProblem(error as Error));
    }
  }

  close(): void {
    for (const timer of this.#timers) clearInterval(timer);
    this.#frames.close();
    this.#server.close();
    this.#closeAll(1001, 'the service is stopping');
  }

  #closeAll(code: number, reason: string): void {
    for (const socket of this.#subscribers.keys()) {
      socket.close(code, reason);
      setTimeout(() => socket.terminate(), 500).unref();
    }
  }

  #subscribe(socket: WebSocket, subscriber: Subscriber): void {
    this.#subscribers.set(socket, subscriber);
    socket.on('close', () => this.#subscribers.delete(socket));
    socket.on('error', () => socket.terminate());
    socket.on('pong', () => Object.assign(subscriber, { answered: true }));
  }

  #catchUp(socket: WebSocket, stream?: string, after?: number): void {
    const { head } = this.#loop;
    const missed = head.written.conflicts - (after ?? -Infinity);
    if ((stream ?? head.stream) !== head.stream || missed < 0 || missed > this.#recent.length) {
      socket.send(typed('snapshot', JSON.stringify(snapshotOf(this.#loop, this.#health().feeds))));
    } else {
      for (const { value } of this.#recent.slice(this.#recent.length - missed))
        socket.send(typed('change', value));
    }
  }

  #publish({ changes, outcomes }: Advance): void {
    if (changes.length > 0) this.#recent = this.#recent.concat(changes).slice(-RESUMABLE_CHANGES);
    if (this.#subscribers.size === 0 || changes.length + outcomes.length === 0) return;
    const messages = changes.map(({ value }) => Buffer.from(typed('change', value)));
    this.#expire();
    for (const [socket, { isDesk, connection }] of this.#subscribers) {
      if (socket.bufferedAmount > MAX_BACKLOG_BYTES) socket.terminate();
      if (isDesk) continue;
      // One write for the whole batch, in place of one for each change.
      connection.cork();
      for (const message of messages) socket.send(message, { binary: false });
      connection.uncork();
    }
    for (const outcome of outcomes) this.#outcomes.push(outcome);
  }

  #expire(): void {
    for (const [socket, { user }] of this.#subscribers) {
      if (!hasEnded(user)) continue;
      this.#subscribers.delete(socket);
      socket.close(SIGNED_OUT, 'the sign-in has ended');
    }
  }

  #ping(): void {
    for (const [socket, subscriber] of this.#subscribers) {
      if (subscriber.answered) socket.ping();
      else socket.terminate();
      subscriber.answered = false;
    }
  }
}
