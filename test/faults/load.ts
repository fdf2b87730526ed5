import { setTimeout as sleep } from 'node:timers/promises';
import type { Event } from '../../domain/events/schemas.ts';
import { routeOf } from '../../pipelines/kafka/routes.ts';
import { Random } from '../../pipelines/simulator/random.ts';
import { simulate } from '../../pipelines/simulator/simulate.ts';
import type { Service } from './service.ts';
import type { Topics } from './topics.ts';

const SCALE = 0.05;
const FIRST_DATE = '2026-06-01';
const RECORDS_AT_ONCE = 20;

/** A command, which is sent once and has no id. With no `status`, its connection was cut. */
export interface Command {
  readonly event: Event;
  status?: number;
  id?: string;
}

export function post(url: string, client: string, body: unknown): Promise<Response> {
  const headers = { 'content-type': 'application/json' };
  return fetch(`${url}/api/events?client=${client}`, { method: 'POST', headers, body: JSON.stringify(body) });
}

/** Simulated days on Kafka, and a controller who swaps duties and reports delays over HTTP. */
export class Load {
  readonly plan: Event[];
  /** By the client id with which each was posted, and which the journal keeps. */
  readonly commands = new Map<string, Command>();
  readonly #live: Iterator<Event>;
  readonly #unsentPlan: Event[] = [];
  readonly #random: Random;
  readonly #duties: string[];
  readonly #service: Service;
  readonly #topics: Topics;
  #departed: { at: string; date: string; trip: string };
  #running: Promise<unknown> | undefined;
  #paused = true;
  #lastStep = '';

  constructor(seed: number, service: Service, topics: Topics) {
    const simulation = simulate({ seed, scale: SCALE, date: FIRST_DATE, days: 60 });
    this.plan = [...simulation.plan()];
    this.#live = simulation.live()[Symbol.iterator]();
    this.#random = new Random(seed, 'commands');
    this.#duties = this.plan.flatMap((event) => (event.type === 'duty.set' ? event.duty : []));
    this.#departed = this.plan.find((event) => event.type === 'trip.set');
    this.#service = service;
    this.#topics = topics;
  }

  start(): void {
    this.#paused = false;
    const repeat = async (step: () => Promise<unknown>, pauseMs: number): Promise<void> => {
      for (; !this.#paused; await sleep(pauseMs)) await step();
    };
    this.#running = Promise.all([
      repeat(() => this.#keepPace(), 20),
      repeat(() => this.command(this.#random.chance(0.5) ? this.swap() : this.#delay()), 10),
    ]);
    // `pause` reports a failure.
    this.#running.catch(() => {});
  }

  async pause(): Promise<void> {
    this.#paused = true;
    await this.#running;
  }

  /**
   * The next events of the simulation, for any partition. A day's plan is kept back to go out in order, since
   * parts that come after its activation apply together or apart as the batches fall.
   */
  next(count: number): Event[] {
    const events: Event[] = [];
    while (events.length < count) {
      const event: Event = this.#live.next().value;
      (event.plan == null ? events : this.#unsentPlan).push(event);
    }
    this.#departed = events.findLast((event) => event.type === 'trip.departed') ?? this.#departed;
    return events;
  }

  async #produce(events: Event[]): Promise<void> {
    for (const topic of ['trainEvents', 'materialEvents'] as const) {
      const own = events.filter((event) => routeOf(event)[0] === topic);
      const messages = own.map((event) => ({ key: routeOf(event)[1], value: JSON.stringify(event) }));
      if (messages.length > 0) await this.#topics.produce(this.#topics[topic], messages);
    }
  }

  /** Applied twice it swaps back, and each time it raises both duties' versions. */
  swap(): Event {
    const { at, date } = this.#departed;
    const first = 2 * this.#random.between(0, 3);
    const duties = [this.#duties[first], this.#duties.at(-1 - first)];
    return { type: 'duties.swapped', at, date, duties, after: `${date}T21:00:00+02:00` };
  }

  /** Sends nothing while the service is down. */
  async command(event: Event): Promise<Command> {
    const command: Command = { event };
    const { url } = this.#service;
    if (!url) return command;
    const client = `desk-${this.commands.size}`;
    this.commands.set(client, command);
    try {
      const response = await post(url, client, event);
      command.status = response.status;
      command.id = (await response.json()).command;
    } catch {
      // The sender cannot know whether it was stored.
    }
    return command;
  }

  /** Records follow each command and each start, so that a slow machine does not get a longer history. */
  async #keepPace(): Promise<void> {
    const step = `${this.commands.size} ${this.#service.pid}`;
    if (step === this.#lastStep) return;
    this.#lastStep = step;
    const events = this.next(RECORDS_AT_ONCE);
    await this.#produce([...this.#unsentPlan.splice(0), ...events]);
  }

  #delay(): Event {
    const { at, date, trip } = this.#departed;
    return { type: 'trip.delayed', at, date, trip, delay: 60 * this.#random.between(1, 25) };
  }
}
