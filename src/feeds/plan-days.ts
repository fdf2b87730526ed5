import type { Logger } from 'pino';
import { addDays, DAY, type Seconds } from '../../domain/time.ts';
import type { GtfsPlan, RealtimeKeys } from '../../pipelines/gtfs/plan.ts';
import type { Commit, Loop } from '../loop/loop.ts';
import type { Feed, FeedStatus } from './feed.ts';
import type { PlanFile } from './plan-file.ts';
import { PLAN_SOURCE, planParts } from './plan-parts.ts';

/** An event about a day further ahead than this does not make that day load. */
const AHEAD: Seconds = 7 * DAY;

const RETRY_SECONDS = 30;

/** Keeps the days of a GTFS plan loaded: those around now, and those that events wait for. */
export class PlanDays implements Feed {
  readonly keys = new Map<string, RealtimeKeys>();
  readonly #file: PlanFile;
  readonly #loop: Loop;
  readonly #log: Logger;
  readonly #timer: NodeJS.Timeout;
  readonly #onCommit: (commit: Commit) => void;
  readonly #asked = new Set<string>();
  readonly #faults = new Map<string, readonly string[]>();
  #plan: GtfsPlan;
  #loading: Promise<void> = Promise.resolve();
  #error: string | undefined;
  #retryAt: Seconds = 0;
  #stopped = false;

  constructor(file: PlanFile, firstDate: string | undefined, loop: Loop, log: Logger) {
    this.#file = file;
    this.#plan = file;
    this.#loop = loop;
    this.#log = log;
    const follow = (): void => void this.#load([...(firstDate ? [firstDate] : []), ...this.#wanted()]);
    this.#timer = setInterval(() => void this.#reopen().then(follow), 1000);
    this.#onCommit = ({ draft }) => draft.outcomes.some(({ status }) => status === 'waiting') && follow();
    loop.on('commit', this.#onCommit);
    follow();
  }

  /** Resolves when the days around a time have been loaded, or have failed to. */
  around(time: Seconds): Promise<void> {
    return this.#load(this.#daysAround(time));
  }

  unready(): string | undefined {
    const now = this.#now();
    const today = now === 0 ? undefined : this.#dateAt(now);
    const missing =
      today === undefined
        ? this.keys.size < this.#asked.size
        : this.#asked.has(today) && !this.keys.has(today);
    if (this.#error && (missing || this.keys.size === 0)) return `cannot load the plan: ${this.#error}`;
    return missing ? 'loading the plan' : undefined;
  }

  status(): FeedStatus[] {
    const { firstDate, lastDate } = this.#plan;
    const today = this.#now() === 0 ? firstDate : this.#dateAt(this.#now());
    const outside = today < addDays(firstDate, -1) || today > addDays(lastDate, 1);
    const faults = [...new Set([...this.keys.keys()].flatMap((date) => this.#faults.get(date) ?? []))];
    const [fault] = faults;
    const error = outside
      ? `the plan runs from ${firstDate} to ${lastDate}, and it is ${today}`
      : (this.#error ??
        (fault && `${fault}${faults.length > 1 ? ` (and ${faults.length - 1} more faults)` : ''}`));
    return [{ name: this.#file.name, error }];
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearInterval(this.#timer);
    this.#loop.off('commit', this.#onCommit);
  }

  /** Takes up a plan that was replaced on disk. If it cannot be used, the old one stays in force. */
  async #reopen(): Promise<void> {
    try {
      const plan = await this.#file.replacement();
      if (!plan) return;
      this.#log.info({ firstDate: plan.firstDate, lastDate: plan.lastDate }, 'the plan was replaced');
      const loaded = [...this.#asked];
      this.#plan = plan;
      this.#asked.clear();
      this.#error = undefined;
      this.#retryAt = 0;
      await this.#load(loaded.filter((date) => this.keys.has(date)));
    } catch (error) {
      this.#error = `its replacement cannot be used: ${(error as Error).message}`;
      this.#log.error({ reason: (error as Error).message }, 'cannot use the new plan');
    }
  }

  /** The days are wanted by the wall clock, also while lag holds the engine's clock back. */
  #now(): Seconds {
    const { engine } = this.#loop;
    return engine.railway.settings.clock === 'wall' ? Date.now() / 1000 : engine.now;
  }

  #dateAt(time: Seconds): string {
    return this.#loop.engine.iso(time).slice(0, 10);
  }

  #daysAround(time: Seconds): string[] {
    return [0, -1, 1].map((days) => addDays(this.#dateAt(time), days));
  }

  #wanted(): string[] {
    const { engine } = this.#loop;
    const now = this.#now();
    const awaited = [...engine.intake.waiting.hash('date').items()] as string[];
    const { facts, settings } = engine.railway;
    // Until it has a trip to go by, an event clock may be unset, or set by a wrong stamp.
    if (settings.clock === 'events' && (now === 0 || facts.trips.size === 0)) {
      return [...awaited.slice(0, 3), ...(now === 0 ? [] : this.#daysAround(now))];
    }
    const oldest = this.#dateAt(now - settings.retentionSeconds - DAY);
    for (const date of this.keys.keys()) {
      if (date < oldest) for (const map of [this.keys, this.#faults]) map.delete(date);
    }
    const near = awaited.filter((date) => date >= oldest && date <= this.#dateAt(now + AHEAD));
    // Days that were loaded ahead before a restart may have changed in the meantime.
    const ahead = ([...facts.trips.hash('date').items()] as string[]).filter(
      (date) => date > this.#dateAt(now),
    );
    return [...near, ...this.#daysAround(now), ...ahead];
  }

  #load(dates: readonly string[]): Promise<void> {
    const { firstDate, lastDate } = this.#plan;
    for (const date of dates) {
      if (this.#asked.has(date) || date < firstDate || date > lastDate || Date.now() / 1000 < this.#retryAt)
        continue;
      this.#asked.add(date);
      this.#loading = this.#loading
        .then(() => this.#loadDay(date))
        .catch((error: Error) => {
          this.#asked.delete(date);
          this.#error = error.message;
          this.#retryAt = Date.now() / 1000 + RETRY_SECONDS;
          if (!this.#stopped)
            this.#log.error({ date, reason: error.message }, 'cannot load a day of the plan');
        });
    }
    return this.#loading;
  }

  async #loadDay(date: string): Promise<void> {
    if (this.#stopped) return;
    const day = await this.#plan.day(date);
    const { events, faults, keys } = day;
    const trips = events.filter(({ type }) => type === 'trip.set').length;
    const { facts } = this.#loop.engine.railway;
    // An export that went wrong is far likelier than a day on which nothing runs after all.
    const emptied = trips === 0 && facts.trips.find('date', date).some(({ at }) => at === 0);
    if (emptied) faults.push(`it has no trips on ${date}, so the earlier ones stay`);
    for (const fault of faults.slice(0, 20)) this.#log.warn({ date, fault }, 'part of the plan was left out');
    for (const part of emptied ? [] : planParts(facts, date, day)) {
      await this.#loop.submit({
        origin: { source: PLAN_SOURCE },
        events: part,
        receivedMilliseconds: performance.now(),
      });
    }
    this.keys.set(date, (emptied && this.keys.get(date)) || keys);
    this.#faults.set(date, faults);
    this.#error = undefined;
    this.#log.info({ date, trips, faults: faults.length }, 'loaded a day of the plan');
  }
}
