import type { Logger } from 'pino';
import type { Event, EventOf } from '../../domain/events/schemas.ts';
import { addDays, DAY, type Seconds, toIso } from '../../domain/time.ts';
import type { GtfsPlan, RealtimeKeys } from '../../pipelines/gtfs/plan.ts';
import type { Loop } from '../loop/loop.ts';
import type { Feed, FeedStatus } from './feed.ts';

const SOURCE = 'gtfs';

/** A day goes to the loop in parts of about this many events, so that live events get their turn. */
const PART_EVENTS = 600;

/** An event about a day further ahead than this does not make that day load. */
const AHEAD: Seconds = 7 * DAY;

const RETRY_SECONDS = 30;

/** Keeps the days of a GTFS plan loaded: those around now, and those that events wait for. */
export class PlanDays implements Feed {
  readonly keys = new Map<string, RealtimeKeys>();
  readonly #plan: GtfsPlan;
  readonly #loop: Loop;
  readonly #log: Logger;
  readonly #timer: NodeJS.Timeout;
  readonly #asked = new Set<string>();
  #loading: Promise<void> = Promise.resolve();
  #error: string | undefined;
  #retryAt: Seconds = 0;
  #stopped = false;

  constructor(plan: GtfsPlan, firstDate: string | undefined, loop: Loop, log: Logger) {
    this.#plan = plan;
    this.#loop = loop;
    this.#log = log;
    const follow = (): void => void this.#load([...(firstDate ? [firstDate] : []), ...this.#wanted()]);
    this.#timer = setInterval(follow, 1000);
    loop.on('commit', ({ draft }) => draft.outcomes.some(({ status }) => status === 'waiting') && follow());
    follow();
  }

  /** Resolves when the days around a time have been loaded, or have failed to. */
  around(time: Seconds): Promise<void> {
    return this.#load(this.#daysAround(time));
  }

  unready(): string | undefined {
    const { now } = this.#loop;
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
    const today = this.#loop.now === 0 ? firstDate : this.#dateAt(this.#loop.now);
    const outside = today < addDays(firstDate, -1) || today > addDays(lastDate, 1);
    const error = outside
      ? `the plan runs from ${firstDate} to ${lastDate}, and it is ${today}`
      : this.#error;
    return [{ name: SOURCE, error }];
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearInterval(this.#timer);
  }

  #dateAt(time: Seconds): string {
    return this.#loop.engine.iso(time).slice(0, 10);
  }

  #daysAround(time: Seconds): string[] {
    return [0, -1, 1].map((days) => addDays(this.#dateAt(time), days));
  }

  #wanted(): string[] {
    const { now, engine } = this.#loop;
    const awaited = [...engine.intake.waiting.hash('date').items()] as string[];
    if (now === 0) return awaited.slice(0, 3);
    const oldest = this.#dateAt(now - engine.railway.settings.retentionSeconds - DAY);
    for (const date of this.keys.keys()) if (date < oldest) this.keys.delete(date);
    const near = awaited.filter((date) => date >= oldest && date <= this.#dateAt(now + AHEAD));
    return [...near, ...this.#daysAround(now)];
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
    const { events, faults, keys } = await this.#plan.day(date);
    for (const fault of faults.slice(0, 20)) this.#log.warn({ date, fault }, 'part of the plan was left out');
    for (const part of inParts([...this.#removals(date, events), ...events])) {
      await this.#loop.submit({
        origin: { source: SOURCE },
        events: part,
        receivedMilliseconds: performance.now(),
      });
    }
    this.keys.set(date, keys);
    this.#error = undefined;
    const trips = events.filter(({ type }) => type === 'trip.set').length;
    this.#log.info({ date, trips, faults: faults.length }, 'loaded a day of the plan');
  }

  /** Removes what an earlier plan had on this day, and this one has not. Only a GTFS plan is stamped 0. */
  #removals(date: string, events: readonly Event[]): Event[] {
    const { trips, duties } = this.#loop.engine.railway.facts;
    const stamp = { at: toIso(0), source: SOURCE, date };
    const keptTrips = new Set(events.flatMap((event) => (event.type === 'trip.set' ? event.trip : [])));
    const keptDuties = new Set(events.flatMap((event) => (event.type === 'duty.set' ? event.duty : [])));
    return [
      ...trips
        .find('date', date)
        .flatMap(({ trip, at }): Event[] =>
          at === 0 && !keptTrips.has(trip) ? [{ type: 'trip.removed', ...stamp, trip }] : [],
        ),
      ...duties
        .find('date', date)
        .flatMap(({ duty, at }): Event[] =>
          at === 0 && !keptDuties.has(duty) ? [{ type: 'duty.removed', ...stamp, duty }] : [],
        ),
    ];
  }
}

/** Puts each duty in one part with its trips, so that no trip is uncovered in between. */
function* inParts(events: readonly Event[]): Generator<Event[]> {
  const trips = new Map<string, EventOf<'trip.set'>>();
  let part: Event[] = [];
  for (const event of events) {
    if (event.type === 'trip.set') {
      trips.set(event.trip, event);
      continue;
    }
    if (event.type === 'duty.set') {
      for (const { trip } of event.legs) {
        const set = trips.get(trip);
        if (set) part.push(set);
        trips.delete(trip);
      }
    }
    part.push(event);
    if (event.type !== 'duty.set' || part.length < PART_EVENTS) continue;
    yield part;
    part = [];
  }
  if (part.length + trips.size > 0) yield [...part, ...trips.values()];
}
