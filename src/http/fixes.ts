import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { type Request, type Response, Router } from 'express';
import type { Conflict } from '../../domain/conflict.ts';
import { incidentOf } from '../../domain/desk/incidents.ts';
import type { Fix, Fixes } from '../../domain/desk/types.ts';
import { Search } from '../../domain/fixes/search.ts';
import type { Loop } from '../loop/loop.ts';
import { Parameters } from './parameters.ts';
import { Problem } from './problem.ts';

const SLICE_MILLISECONDS = 4;
/** From the question: when the search stops, and when no further fix is made ready. */
const SEARCH_MILLISECONDS = 650;
const ANSWER_MILLISECONDS = 850;
/** However busy the machine, a search gets this long to itself, so that a slow answer is not an empty one. */
const LEAST_WORK_MILLISECONDS = 150;
const MOST_SEARCHES = 8;

/** Shares the event loop among searches: one slice in each of its turns, however many there are. */
export class Searches {
  /** For the benchmark. */
  longestSliceMilliseconds = 0;
  #running = 0;
  #turn: Promise<void> = Promise.resolve();

  async answer(search: Search, isWanted: () => boolean = () => true): Promise<Fix[]> {
    if (this.#running >= MOST_SEARCHES)
      throw new Problem('rate-limited', 'too many searches for fixes are running', { retryAfter: 1 });
    const started = performance.now();
    const within = (milliseconds: number): boolean => performance.now() - started < milliseconds;
    const fixes: Fix[] = [];
    this.#running++;
    try {
      await this.#drive(
        search.run(),
        (worked) => isWanted() && (within(SEARCH_MILLISECONDS) || worked < LEAST_WORK_MILLISECONDS),
      );
      await this.#drive(
        search.offers(),
        () => isWanted() && (within(ANSWER_MILLISECONDS) || fixes.length === 0),
        (fix) => fix && fixes.push(fix),
      );
      return fixes;
    } finally {
      this.#running--;
    }
  }

  async #drive<Item>(
    work: Iterator<Item>,
    goOn: (workedMilliseconds: number) => boolean,
    take?: (item: Item) => void,
  ): Promise<void> {
    for (let worked = 0, done = false; !done;) {
      this.#turn = this.#turn.then(() => setImmediate());
      await this.#turn;
      if (!goOn(worked)) return;
      const started = performance.now();
      let taken = 0;
      while (!done && taken < SLICE_MILLISECONDS) {
        const next = work.next();
        if (next.done) done = true;
        else take?.(next.value);
        taken = performance.now() - started;
      }
      worked += taken;
      this.longestSliceMilliseconds = Math.max(this.longestSliceMilliseconds, taken);
    }
  }
}

export function fixRoutes(loop: Loop): Router {
  const { engine } = loop;
  const { open } = engine.conflicts;
  const searches = new Searches();

  async function answer(
    what: string,
    conflicts: Conflict[],
    request: Request,
    response: Response,
  ): Promise<void> {
    const language = new Parameters(request.url).language();
    if (conflicts.length === 0) throw new Problem('not-found', `there is no such open ${what}`);
    const question = {
      conflicts,
      language,
      now: loop.now,
      wall: Date.now() / 1000,
      name: `fix-${randomUUID()}`,
    };
    const search = new Search(engine, question);
    const fixes = await searches.answer(search, () => !request.socket.destroyed);
    response.json({ fixes, reason: fixes.length === 0 ? search.whyNone() : undefined } satisfies Fixes);
  }

  return Router()
    .get('/conflicts/:id/fixes', (request, response) => {
      const conflict = open.get(request.params.id)?.conflict;
      return answer('conflict', conflict ? [conflict] : [], request, response);
    })
    .get('/incidents/:id/fixes', (request, response) => {
      const conflicts = open.values().map(({ conflict }) => conflict);
      const asked = conflicts.filter(({ cause }) => incidentOf(cause) === request.params.id);
      return answer('incident', asked, request, response);
    });
}
