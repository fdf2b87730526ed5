import { setTimeout } from 'node:timers/promises';
import type { Event } from '../domain/events/schemas.ts';
import { toSeconds } from '../domain/time.ts';

const STEP_MILLISECONDS = 100;

export async function post(url: string, events: readonly Event[]): Promise<void> {
  const response = await fetch(`${url}/api/events`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(events),
  });
  const body = await response.text();
  if (response.status !== 202) throw new Error(`the service answered ${body}`);
}

/** Posts a simulated day to a service, a part at a time. */
export class Replay {
  readonly #url: string;
  readonly #events: Iterator<Event>;
  #next: Event | undefined;

  constructor(url: string, events: Iterable<Event>) {
    this.#url = url;
    this.#events = events[Symbol.iterator]();
    this.#next = this.#events.next().value;
  }

  async skipUntil(stops: (event: Event) => boolean): Promise<void> {
    for (let part = this.#take(stops, 5000); part.length > 0; part = this.#take(stops, 5000))
      await post(this.#url, part);
  }

  /** Plays on at a multiple of real speed. `onPost` is told just before each request. */
  async play(seconds: number, speed: number, onPost?: () => void): Promise<void> {
    const [started, from] = [performance.now(), toSeconds(this.#next?.at ?? '')];
    for (let elapsed = 0; elapsed < seconds; elapsed = (performance.now() - started) / 1000) {
      const part = this.#take(({ at }) => toSeconds(at) > from + elapsed * speed, Infinity);
      if (part.length > 0) {
        onPost?.();
        await post(this.#url, part);
      }
      await setTimeout(STEP_MILLISECONDS);
    }
  }

  #take(stops: (event: Event) => boolean, most: number): Event[] {
    const part: Event[] = [];
    for (; this.#next && !stops(this.#next) && part.length < most; this.#next = this.#events.next().value)
      part.push(this.#next);
    return part;
  }
}
