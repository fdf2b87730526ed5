import { arrivalAt } from '../facts/calls.ts';
import type { Railway } from '../railway.ts';
import { MINUTE, type Seconds } from '../time.ts';
import type { Dirt } from './dirt.ts';
import { forecastArrival } from './forecast.ts';
import { canShare, type Interval, occupation, overlapOf, usesOf } from './occupation.ts';
import { compareText } from './rotations.ts';
import type { Booking, Clash, Forecast, Run, Schedule, Use } from './types.ts';

/** How much earlier and later than its forecast a place is booked. */
const EARLIER = 2 * MINUTE;
const LATER = 5 * MINUTE;

const NONE: readonly Booking[] = [];

/** A use whose time may have changed. */
interface Moved extends Interval {
  readonly run: Run;
  readonly use: Use;
}

/** Keeps the pairs of trains that are forecast in one place at once, given the forecasts that were replaced. */
export function deriveClashes(
  railway: Railway,
  dirt: Dirt,
  replaced: ReadonlyMap<string, Forecast | undefined>,
): void {
  const { runs, forecasts, bookings } = railway;
  const pending = new Pending(railway, dirt);
  for (const key of dirt.checks) {
    const run = runs.get(key);
    pending.rebook(key, run, run ? usesOf(railway, run) : []);
  }
  for (const [key, before] of bookings.size > 0 ? replaced : []) {
    const [run, after] = [runs.get(key) as Run, forecasts.get(key) as Forecast];
    if (!dirt.checks.has(key)) pending.review(run, (call) => movesAround(call, before, after));
    for (const { a, b } of run.onward) {
      if (forecastArrival(a, before) === forecastArrival(a, after) || dirt.checks.has(b.tripKey)) continue;
      pending.review(runs.get(b.tripKey) as Run, (call) => call === b.from);
    }
  }
  pending.settle();
}

/** Whether a call, or the hop after it, has another forecast. */
function movesAround(call: number, before: Forecast | undefined, { times }: Forecast): boolean {
  const first = arrivalAt(call);
  const old = before?.times ?? [];
  return (
    old[first] !== times[first] || old[first + 1] !== times[first + 1] || old[first + 2] !== times[first + 2]
  );
}

/** Gathers the changes to the bookings, so that each schedule is written once, and then looks for clashes. */
class Pending {
  readonly #railway: Railway;
  readonly #dirt: Dirt;
  readonly #moved: Moved[] = [];
  readonly #trips: [key: string, isMoved: (call: number) => boolean][] = [];
  readonly #schedules = new Map<string, Set<Booking>>();

  constructor(railway: Railway, dirt: Dirt) {
    this.#railway = railway;
    this.#dirt = dirt;
  }

  rebook(key: string, run: Run | undefined, uses: readonly Use[]): void {
    this.#trips.push([key, () => true]);
    const old = this.#railway.bookings.get(key) ?? NONE;
    const same = (use: Use) =>
      old.find(
        (other) => other.call === use.call && other.stretch === use.stretch && other.place === use.place,
      );
    this.#replace(key, old, run ? uses.map((use) => this.#book(run, same(use) ?? use)) : NONE);
  }

  review(run: Run, isMoved: (call: number) => boolean): void {
    this.#trips.push([run.key, isMoved]);
    const old = this.#railway.bookings.get(run.key) ?? NONE;
    this.#replace(
      run.key,
      old,
      old.map((booking) => (isMoved(booking.call) ? this.#book(run, booking) : booking)),
    );
  }

  settle(): void {
    const { schedules, clashes } = this.#railway;
    const dirty = this.#dirt.subjects.clash;
    for (const [place, bookings] of this.#schedules) schedules.set(place, scheduleOf(bookings));
    for (const [trip, isMoved] of this.#trips) {
      for (const key of [...clashes.hash('tripKey').keys(trip)]) {
        const clash = clashes.get(key) as Clash;
        if (!clash.some((use) => use.tripKey === trip && isMoved(use.call)))
          this.#dirt.standingClashes.add(key);
        else {
          if (!this.#holds(clash)) clashes.delete(key);
          dirty.add(key);
        }
      }
    }
    for (const moved of this.#moved) {
      for (const other of this.#rivals(moved)) {
        const clash = [moved.use, other].sort((a, b) => compareText(a.tripKey, b.tripKey)) as [Use, Use];
        const key = [other.place, ...clash.flatMap(({ tripKey, call }) => [tripKey, call])].join('\n');
        clashes.set(key, clash);
        dirty.add(key);
      }
    }
  }

  #book(run: Run, use: Use | Booking): Booking {
    const { start, end } = occupation(this.#railway, run, use);
    this.#moved.push({ run, use, start, end });
    if ('earliest' in use && use.earliest <= start && end <= use.latest) return use;
    const { tripKey, call, stretch } = use;
    // Bookings share the text of their place.
    const place = this.#railway.schedules.get(use.place)?.bookings[0].place ?? use.place;
    return { tripKey, place, call, stretch, earliest: start - EARLIER, latest: end + LATER };
  }

  #replace(key: string, old: readonly Booking[], fresh: readonly Booking[]): void {
    if (old.length === fresh.length && old.every((booking, index) => booking === fresh[index])) return;
    this.#railway.bookings.set(key, fresh.length > 0 ? fresh : undefined);
    for (const booking of old) if (!fresh.includes(booking)) this.#at(booking.place).delete(booking);
    for (const booking of fresh) if (!old.includes(booking)) this.#at(booking.place).add(booking);
  }

  #at(place: string): Set<Booking> {
    const bookings = this.#schedules.get(place) ?? new Set(this.#railway.schedules.get(place)?.bookings);
    this.#schedules.set(place, bookings);
    return bookings;
  }

  #rivals(moved: Moved): Booking[] {
    const { run, use, start, end } = moved;
    const { bookings, longest } = this.#railway.schedules.get(use.place) as Schedule;
    const rivals: Booking[] = [];
    for (let index = firstFrom(bookings, start - longest); bookings[index]?.earliest < end; index++) {
      const other = bookings[index];
      if (other.latest <= start || other.tripKey === use.tripKey) continue;
      const theirs = this.#railway.runs.get(other.tripKey) as Run;
      const overlaps =
        overlapOf(moved, occupation(this.#railway, theirs, other)) >= this.#railway.settings.clashSeconds;
      if (overlaps && !canShare(run, use, theirs, other)) rivals.push(other);
    }
    return rivals;
  }

  #holds(clash: Clash): boolean {
    const { runs, bookings } = this.#railway;
    const [a, b] = clash.map((use) =>
      bookings.get(use.tripKey)?.find(({ place, call }) => place === use.place && call === use.call),
    );
    if (!a || !b) return false;
    const [runA, runB] = runs.values([a.tripKey, b.tripKey]);
    const overlap = overlapOf(occupation(this.#railway, runA, a), occupation(this.#railway, runB, b));
    return overlap >= this.#railway.settings.clashSeconds && !canShare(runA, a, runB, b);
  }
}

function scheduleOf(all: ReadonlySet<Booking>): Schedule | undefined {
  if (all.size === 0) return undefined;
  const bookings = [...all].sort((a, b) => a.earliest - b.earliest);
  return {
    bookings,
    longest: bookings.reduce((most, { earliest, latest }) => Math.max(most, latest - earliest), 0),
  };
}

/** The index of the first booking that starts at or after a time. */
function firstFrom(bookings: readonly Booking[], time: Seconds): number {
  let [low, high] = [0, bookings.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (bookings[middle].earliest < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
