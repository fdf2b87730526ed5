import TinyQueue from 'tinyqueue';
import type { Event, EventOf, EventType } from '../../domain/events/schemas.ts';
import type { Seconds } from '../../domain/time.ts';
import { localTime } from './clock.ts';

interface Entry {
  readonly time: Seconds;
  readonly order: number;
  readonly action: () => void;
}

export type Fields<Type extends EventType> = Omit<EventOf<Type>, 'type' | 'at'>;

/** Simulated time: what is to happen when, and the events that tell of it. */
export class Agenda {
  now: Seconds = Number.NEGATIVE_INFINITY;
  readonly #entries = new TinyQueue<Entry>([], (a, b) => a.time - b.time || a.order - b.order);
  #count = 0;
  #told: Event[] = [];

  /** Actions at one time keep their order. One in the past happens now. */
  at(time: Seconds, action: () => void): void {
    this.#entries.push({ time: Math.max(time, this.now), order: this.#count++, action });
  }

  every(interval: Seconds, from: Seconds, until: Seconds, action: () => void): void {
    if (from >= until) return;
    this.at(from, () => {
      action();
      this.every(interval, from + interval, until, action);
    });
  }

  tell<Type extends EventType>(type: Type, fields: Fields<Type>): void {
    this.#told.push({ type, at: localTime(this.now), source: 'simulated', ...fields } as unknown as Event);
  }

  /** What is told during the action is held back as a plan, so that it takes effect all at once. */
  tellAsPlan(plan: string, action: () => void): void {
    const first = this.#told.length;
    action();
    for (const event of this.#told.slice(first)) event.plan = plan;
    this.tell('plan.activated', { plan });
  }

  /** Runs no further than its events are read. */
  *run(): Generator<Event> {
    for (let entry = this.#entries.pop(); entry; entry = this.#entries.pop()) {
      this.now = entry.time;
      entry.action();
      if (this.#told.length === 0) continue;
      yield* this.#told;
      this.#told = [];
    }
  }
}
