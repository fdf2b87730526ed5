import { arrivalAt } from '../facts/calls.ts';
import type { Railway } from '../railway.ts';
import type { Dirt } from './dirt.ts';
import { forecastArrival } from './forecast.ts';
import type { Shift } from './knock-on.ts';
import { canShare, type Interval, occupation, overlapOf, usesOf } from './occupation.ts';
import { bookingOf, firstFrom, Rebooking } from './schedules.ts';
import type { Booking, Clash, Forecast, Run, Schedule, Use } from './types.ts';

/** A booking whose use may have another time. */
interface Moved extends Interval {
  readonly run: Run;
  readonly booking: Booking;
}

/** Keeps the pairs of trains that are forecast in one place at once. */
export function deriveClashes(
  railway: Railway,
  dirt: Dirt,
  rebuilt: readonly string[],
  shifts: readonly Shift[],
): void {
  if (rebuilt.length === 0 && railway.bookings.size === 0) return;
  const search = new Search(railway, dirt);
  for (const key of rebuilt) search.rebook(key);
  const isDone = rebuilt.length > 0 ? new Set(rebuilt) : undefined;
  for (const { run, before, after } of shifts) {
    if (!isDone?.has(run.key)) search.review(run, before?.times ?? [], after.times);
    for (const { a, b } of run.onward) {
      if (forecastArrival(a, before) === forecastArrival(a, after) || isDone?.has(b.tripKey)) continue;
      search.reviewStart(railway.runs.get(b.tripKey) as Run, b.from);
    }
  }
  search.finish();
}

/** Brings the bookings up to date first, and then looks at those that have moved. */
class Search {
  readonly #railway: Railway;
  readonly #dirt: Dirt;
  readonly #moved: Moved[] = [];
  #rebooking: Rebooking | undefined;

  constructor(railway: Railway, dirt: Dirt) {
    this.#railway = railway;
    this.#dirt = dirt;
  }

  rebook(key: string): void {
    const { runs, bookings, clashes } = this.#railway;
    const [run, old] = [runs.get(key), bookings.get(key) ?? []];
    const same = ({ call, stretch, place }: Use): Booking | undefined =>
      old.find((other) => other.call === call && other.stretch === stretch && other.place === place);
    const fresh = run ? usesOf(this.#railway, run).map((use) => this.#book(run, use, same(use))) : [];
    if (old.length + fresh.length > 0) this.#replace(key, fresh);
    this.#dirt.movedClashes.addAll(clashes.hash('tripKey').keys(key));
  }

  review(run: Run, before: Forecast['times'], after: Forecast['times']): void {
    let first = 0;
    let last = after.length - 1;
    while (first <= last && before[first] === after[first]) first++;
    while (first <= last && before[last] === after[last]) last--;
    this.#reviewMoments(run, first <= last ? first : Infinity, last);
  }

  /** A unit that turns on its platform holds it from its arrival. */
  reviewStart(run: Run, call: number): void {
    this.#reviewMoments(run, arrivalAt(call) + 1, arrivalAt(call));
  }

  finish(): void {
    const { clashes } = this.#railway;
    const { subjects, movedClashes } = this.#dirt;
    this.#rebooking?.finish();
    for (const key of movedClashes.take()) {
      if (!this.#holds(clashes.get(key) as Clash)) clashes.delete(key);
      subjects.clash.add(key);
    }
    for (const moved of this.#moved) this.#findRivals(moved);
  }

  #reviewMoments(run: Run, first: number, last: number): void {
    const { bookings, clashes } = this.#railway;
    const old = bookings.get(run.key);
    if (!old) return;
    let fresh = old;
    for (let index = 0; index < old.length; index++) {
      const booking = isWithin(old[index], first, last)
        ? this.#book(run, old[index], old[index])
        : old[index];
      if (booking !== old[index]) fresh = fresh.with(index, booking);
    }
    if (fresh !== old) this.#replace(run.key, fresh);

    const known = clashes.hash('tripKey').keys(run.key);
    if (known.size === 0) return;
    for (const key of known) {
      const moves = clashes.get(key)?.some((use) => use.tripKey === run.key && isWithin(use, first, last));
      (moves ? this.#dirt.movedClashes : this.#dirt.standingClashes).add(key);
    }
  }

  #replace(key: string, bookings: readonly Booking[]): void {
    this.#rebooking ??= new Rebooking(this.#railway);
    this.#rebooking.replace(key, bookings);
  }

  #book(run: Run, use: Use, old: Booking | undefined): Booking {
    const times = occupation(this.#railway, run, use);
    const { start, end } = times;
    const booking =
      old && old.earliest <= start && end <= old.latest ? old : bookingOf(this.#railway, use, times);
    this.#moved.push({ run, booking, start, end });
    return booking;
  }

  #findRivals(moved: Moved): void {
    const { run, booking, start, end } = moved;
    const { schedules, runs, clashes, settings } = this.#railway;
    const { bookings, longest } = schedules.get(booking.place) as Schedule;
    for (let index = firstFrom(bookings, start - longest); index < bookings.length; index++) {
      const other = bookings[index];
      if (other.earliest >= end) break;
      if (other.latest <= start || other === booking) continue;
      const theirs = runs.get(other.tripKey) as Run;
      const overlap = overlapOf(moved, occupation(this.#railway, theirs, other));
      if (overlap < settings.clashSeconds || canShare(run, booking, theirs, other)) continue;
      const [a, b] = booking.tripKey < other.tripKey ? [booking, other] : [other, booking];
      const key = `${a.place}\n${a.tripKey}\n${a.call}\n${b.tripKey}\n${b.call}`;
      clashes.set(key, [a, b]);
      this.#dirt.subjects.clash.add(key);
    }
  }

  #holds(clash: Clash): boolean {
    const { runs, bookings, settings } = this.#railway;
    const [a, b] = clash.map((use) =>
      bookings.get(use.tripKey)?.find(({ place, call }) => place === use.place && call === use.call),
    );
    if (!a || !b) return false;
    const [runA, runB] = runs.values([a.tripKey, b.tripKey]);
    const overlap = overlapOf(occupation(this.#railway, runA, a), occupation(this.#railway, runB, b));
    return overlap >= settings.clashSeconds && !canShare(runA, a, runB, b);
  }
}

/** Whether a use has one of some moments: a platform its call's two, and a section its hop's. */
function isWithin({ call, stretch }: Use, first: number, last: number): boolean {
  const own = arrivalAt(call) + (stretch ? 1 : 0);
  return own + 1 >= first && own <= last;
}
