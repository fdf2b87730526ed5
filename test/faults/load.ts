import assert from 'node:assert/strict';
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
/** In a cluster some node always answers, and the simulated days must last. */
const PAUSES_MS = { alone: { records: 20, commands: 10 }, cluster: { records: 100, commands: 30 } };

/** A command, which is sent once and has no id. With no `status`, its connection was cut. */
export interface Command {
  readonly event: Event;
  status?: number;
  id?: string;
  /** Its node was stopping. */
  stopping?: boolean;
}

export function post(url: string, client: string, body: unknown): Promise<Response> {
  const headers = { 'content-type': 'application/json' };
  return fetch(`${url}/api/events?client=${client}`, { method: 'POST', headers, body: JSON.stringify(body) });
}

/** Simulated days on Kafka, and on each node a controller who swaps duties and reports delays over HTTP. */
export class Load {
  readonly plan: Event[];
  /** By the client id with which each was posted, and which the journal keeps. A listener's go by their own id. */
  readonly commands = new Map<string, Command>();
  readonly #live: Iterator<Event>;
  readonly #unsentPlan: Event[] = [];
  readonly #random: Random;
  readonly #duties: string[];
  readonly #nodes: Service[];
  readonly #topics: Topics;
  #departed: { at: string; date: string; trip: string };
  #running: Promise<unknown> | undefined;
  #paused = true;
  #lastStep = '';

  constructor(seed: number, nodes: Service[], topics: Topics) {
    const simulation = simulate({ seed, scale: SCALE, date: FIRST_DATE, days: 60 });
    this.plan = [...simulation.plan()];
    this.#live = simulation.live()[Symbol.iterator]();
    this.#random = new Random(seed, 'commands');
    this.#duties = this.plan.flatMap((event) => (event.type === 'duty.set' ? event.duty : []));
    this.#departed = this.plan.find((event) => event.type === 'trip.set');
    this.#nodes = nodes;
    this.#topics = topics;
  }

  start(): void {
    this.#paused = false;
    const pauses = this.#nodes.length > 1 ? PAUSES_MS.cluster : PAUSES_MS.alone;
    const repeat = async (step: () => Promise<unknown>, pauseMs: number): Promise<void> => {
      for (; !this.#paused; await sleep(pauseMs)) await step();
    };
    this.#running = Promise.all([
      repeat(() => this.#keepPace(), pauses.records),
      ...this.#nodes.map((node) =>
        repeat(
          () => this.command(this.#random.chance(0.5) ? this.swap() : this.#delay(), node),
          pauses.commands,
        ),
      ),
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

  /** Sends nothing while the node is down. */
  async command(event: Event, node = this.#nodes[0]): Promise<Command> {
    const command: Command = { event };
    const { url } = node;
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
    command.stopping = node.stopping || node.url !== url;
    return command;
  }

  /** A swap from a client that keeps its id, which must be taken. Gives the command's id. */
  async commandOf(client: string, node: Service): Promise<string> {
    const event = this.swap();
    const response = await post(node.url, client, event);
    const body = await response.json();
    assert.equal(response.status, 202, `${client} was refused: ${body.detail}`);
    this.commands.set(body.command, { event, status: 202, id: body.command });
    return body.command;
  }

  /** Records follow each command and each start, so that a slow machine does not get a longer history. */
  async #keepPace(): Promise<void> {
    const step = `${this.commands.size} ${this.#nodes.map(({ pid }) => pid)}`;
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
