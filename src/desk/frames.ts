import type { WebSocket } from 'ws';
import type { Health } from '../../domain/api.ts';
import type { DeskStatus } from '../../domain/desk/types.ts';
import { type DeskView, deskViews, zoneShown } from '../../domain/desk/views.ts';
import type { ChangeSet } from '../../grid/grid.ts';
import { isLive } from '../feeds/feed.ts';
import { qualifiersOf, silentFeeds } from '../http/snapshot.ts';
import type { Loop } from '../loop/loop.ts';
import { Backlog } from './backlog.ts';

const FRAME_MILLISECONDS = 250;
const QUIET_MILLISECONDS = 700;

/** Writing a frame holds up the loop, so a large change goes in several. */
const FRAME_KEYS = 1000;

interface Desk {
  /** What it lacks, while it is new or cannot keep up. */
  backlog: Backlog | undefined;
  sending: boolean;
}

/**
 * Keeps each desk's picture up to date. Desks that keep up share one frame. A slow one is owed only the keys
 * that changed, so it costs no more memory however long it stalls.
 */
export class Frames {
  readonly #loop: Loop;
  readonly #health: () => Health;
  readonly #views: Readonly<Record<string, DeskView>>;
  /** By the name of a grid map. */
  readonly #viewOf: ReadonlyMap<string, string>;
  readonly #desks = new Map<WebSocket, Desk>();
  readonly #timer = setInterval(() => this.#tick(), FRAME_MILLISECONDS);
  #changed = new Backlog();
  #status: DeskStatus | undefined;
  #sentAt = 0;

  constructor(loop: Loop, health: () => Health) {
    this.#loop = loop;
    this.#health = health;
    this.#views = deskViews(loop.engine);
    this.#viewOf = new Map(
      Object.entries(this.#views).flatMap(([name, { sources }]) => sources.map((map) => [map.name, name])),
    );
    loop.engine.grid.onCommit((changes) => this.#note(changes));
  }

  welcome(socket: WebSocket): void {
    const backlog = new Backlog();
    for (const [name, { sources, opening }] of Object.entries(this.#views)) {
      for (const key of opening?.(this.#loop.now) ?? sources[0].keys()) backlog.add(name, key);
    }
    const desk: Desk = { backlog, sending: false };
    this.#desks.set(socket, desk);
    socket.on('close', () => this.#desks.delete(socket));
    this.#status = undefined;
    this.#catchUp(socket, desk);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #note(changes: ChangeSet): void {
    if (this.#desks.size === 0) return;
    for (const change of changes) {
      const name = this.#viewOf.get(change.map.name);
      if (name) this.#changed.add(name, change.key);
    }
    for (const [name, { touched }] of Object.entries(this.#views)) {
      if (touched)
        for (const change of changes) for (const key of touched(change)) this.#changed.add(name, key);
    }
  }

  #tick(): void {
    const changed = this.#changed;
    const { size } = changed;
    if (size === 0 && performance.now() - this.#sentAt < QUIET_MILLISECONDS) return;
    this.#changed = new Backlog();
    this.#status = undefined;
    this.#sentAt = performance.now();

    for (const desk of this.#desks.values()) {
      if (desk.sending || size > FRAME_KEYS) desk.backlog ??= new Backlog();
      desk.backlog?.addAll(changed);
    }
    let shared: Buffer | undefined;
    for (const [socket, desk] of this.#desks) {
      if (desk.backlog) this.#catchUp(socket, desk);
      else {
        shared ??= this.#frame(changed, true);
        this.#send(socket, desk, shared);
      }
    }
  }

  #catchUp(socket: WebSocket, desk: Desk): void {
    const { backlog } = desk;
    if (!backlog || desk.sending) return;
    const whole = backlog.size <= FRAME_KEYS && this.#changed.size <= FRAME_KEYS;
    if (whole) {
      backlog.addAll(this.#changed);
      desk.backlog = undefined;
    } else if (backlog.size === 0) return;
    this.#send(socket, desk, this.#frame(backlog, whole));
  }

  #send(socket: WebSocket, desk: Desk, frame: Buffer): void {
    desk.sending = true;
    socket.send(frame, { binary: false }, (error) => {
      desk.sending = false;
      if (!error && desk.backlog) setImmediate(() => this.#catchUp(socket, desk));
    });
  }

  #frame(backlog: Backlog, whole: boolean): Buffer {
    const changes = backlog
      .take(whole ? Infinity : FRAME_KEYS)
      .map(([name, keys]) => [name, keys.map((key) => [key, this.#views[name].show(key) ?? null])]);
    this.#status ??= statusOf(this.#loop, this.#health());
    const frame = { type: 'frame', whole, status: this.#status, changes: Object.fromEntries(changes) };
    return Buffer.from(JSON.stringify(frame));
  }
}

function statusOf(loop: Loop, health: Health): DeskStatus {
  const { engine, now } = loop;
  return {
    ...qualifiersOf(loop),
    ...health,
    feeds: health.feeds.filter((feed) => isLive(feed) || feed.error !== undefined),
    unchecked: [...engine.unchecked(now), ...silentFeeds(health.feeds)],
    timeZone: zoneShown(engine, now),
  };
}
