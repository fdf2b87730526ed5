import { setTimeout } from 'node:timers/promises';
import type { Logger } from 'pino';
import { type Event, isPlanEvent } from '../../domain/events/schemas.ts';
import { MINUTE, type Seconds, toSeconds } from '../../domain/time.ts';
import type { Simulation } from '../../pipelines/simulator/simulate.ts';
import type { Input } from '../loop/input.ts';
import type { Loop } from '../loop/loop.ts';
import type { Feed, FeedStatus } from './feed.ts';

const SOURCE = 'simulated';
const STEP_MILLISECONDS = 200;
const PART_EVENTS = 500;

/** Plays a simulation into the loop: at once until the tree is about to fall, and from then on at a set speed. */
export class SimulatedFeed implements Feed {
  readonly #loop: Loop;
  #newest: Seconds | undefined;
  #stopped = false;

  constructor(simulation: Simulation, speed: number, loop: Loop, log: Logger) {
    this.#loop = loop;
    this.#play(simulation, speed).catch((error) => log.error({ err: error }, 'the simulation failed'));
  }

  status(): FeedStatus[] {
    return [{ name: SOURCE, newest: this.#newest }];
  }

  unready(): string | undefined {
    return this.#newest === undefined ? 'simulating the early morning' : undefined;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
  }

  async #play(simulation: Simulation, speed: number): Promise<void> {
    const resumeAfter = this.#loop.engine.now;
    if (resumeAfter === 0) await this.#feed([...simulation.plan()]);
    let horizon = Math.max(resumeAfter, simulation.landmarks.tree - MINUTE);
    const due: Event[] = [];
    for (const event of simulation.live()) {
      const at = toSeconds(event.at);
      if (at <= resumeAfter) continue;
      if (due.length >= PART_EVENTS && !isPlanEvent(event)) await this.#feed(due.splice(0));
      for (; at > horizon && !this.#stopped; horizon += (speed * STEP_MILLISECONDS) / 1000) {
        await this.#feed(due.splice(0));
        await setTimeout(STEP_MILLISECONDS);
        this.#newest = Date.now() / 1000;
      }
      if (this.#stopped) return;
      due.push(event);
    }
    await this.#feed(due);
  }

  async #feed(events: Event[]): Promise<void> {
    const input: Input = { origin: { source: SOURCE }, events, receivedMilliseconds: performance.now() };
    if (events.length > 0 && !this.#stopped) await this.#loop.feed([input]);
  }
}
