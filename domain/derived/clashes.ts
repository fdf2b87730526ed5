import type { Railway } from '../railway.ts';
import type { Seconds } from '../time.ts';
import type { Dirt } from './dirt.ts';
import { forecastArrival } from './forecast.ts';
import type { Shift } from './knock-on.ts';
import { canShare, occupation, overlapOf, usesOf } from './occupation.ts';
import { bookingOf, isAsBooked, isMoved, neighboursOf, Rebooking } from './schedules.ts';
import type { Booked, Booking, Clash, Forecast, Link, Run } from './types.ts';

/**
 * Keeps the pairs of trains that are forecast in one place at once. Places are booked with a margin, so a forecast
 * that moves a little need only be held against the few bookings that its own overlap: its encounters.
 */
export function deriveClashes(
  railway: Railway,
  dirt: Dirt,
  rebuilt: readonly string[],
  shifts: readonly Shift[],
): void {
  if (rebuilt.length === 0 && railway.bookings.size === 0) return;
  const search = new Search(railway, dirt);
  for (const key of rebuilt) search.book(key);
  for (const shift of shifts) {
    search.follow(shift);
    for (const link of shift.run.onward) {
      const arrival = forecastArrival(link.a, shift.after);
      const before = forecastArrival(link.a, shift.before);
      if (arrival < before && link.b.departure - link.a.arrival < railway.settings.stablingSeconds)
        search.bookInbound(link, arrival);
      if (arrival !== before) search.followInbound(link);
    }
  }
  search.finish();
}

class Search {
  readonly #railway: Railway;
  readonly #dirt: Dirt;
  #rebooking: Rebooking | undefined;
  #fresh: Set<Booking> | undefined;

  constructor(railway: Railway, dirt: Dirt) {
    this.#railway = railway;
    this.#dirt = dirt;
  }

  /** For a run that is new, or gone. */
  book(key: string): void {
    const railway = this.#railway;
    const run = railway.runs.get(key);
    const times = railway.forecasts.get(key)?.times ?? [];
    const bookings = run ? usesOf(railway, run).map((use) => bookingOf(railway, run, use, times)) : [];
    this.#replace(key, bookings.length > 0 ? { times, bookings } : undefined);
  }

  follow({ run, before, after }: Shift): void {
    const booked = this.#railway.bookings.get(run.key);
    if (!booked) return;
    if (!areAsBooked(after.times, booked.times)) {
      const now = (this.#railway.forecasts.get(run.key) as Forecast).times;
      const times = booked.times.map((time, moment) => (isAsBooked(now[moment], time) ? time : now[moment]));
      this.#rebook(run, booked, times, (booking) => isMoved(booking, booked.times, times));
    }
    const { encounters } = this.#railway;
    const index = encounters.hash('tripKey');
    if (!index.has(run.key)) return;
    for (const key of index.keys(run.key)) {
      const [a, b] = encounters.get(key) as Clash;
      const moves = !before || isMoved(a.tripKey === run.key ? a : b, before.times, after.times);
      (moves ? this.#dirt.encounters : this.#dirt.standingClashes).add(key);
    }
  }

  /** A unit that turns on its platform holds it from its arrival. */
  bookInbound({ b }: Link, arrival: Seconds): void {
    const booked = this.#railway.bookings.get(b.tripKey);
    const start = booked?.bookings.find(({ call, stretch }) => call === b.from && !stretch);
    if (!booked || !start || arrival >= start.earliest) return;
    const run = this.#railway.runs.get(b.tripKey) as Run;
    if (occupation(this.#railway, run, start).start < start.earliest)
      this.#rebook(run, booked, booked.times, (each) => each === start);
  }

  followInbound({ b }: Link): void {
    const { encounters } = this.#railway;
    if (!encounters.hash('tripKey').has(b.tripKey)) return;
    for (const key of encounters.hash('tripKey').keys(b.tripKey))
      if (encounters.get(key)?.some(({ tripKey, call }) => tripKey === b.tripKey && call === b.from))
        this.#dirt.encounters.add(key);
  }

  finish(): void {
    const { encounters, clashes, runs, settings } = this.#railway;
    this.#rebooking?.finish();
    for (const booking of this.#fresh ?? []) this.#meet(booking);
    for (const key of this.#dirt.encounters.take()) {
      const encounter = encounters.get(key);
      const [a, b] =
        encounter?.map((use) => occupation(this.#railway, runs.get(use.tripKey) as Run, use)) ?? [];
      const clash = encounter && overlapOf(a, b) >= settings.clashSeconds ? encounter : undefined;
      if (clash || clashes.get(key)) this.#dirt.subjects.clash.add(key);
      clashes.set(key, clash);
    }
  }

  #rebook(
    run: Run,
    { bookings }: Booked,
    times: readonly Seconds[],
    isDue: (booking: Booking) => boolean,
  ): void {
    const renewed = bookings.map((booking) =>
      isDue(booking) ? bookingOf(this.#railway, run, booking, times) : booking,
    );
    this.#replace(run.key, { times, bookings: renewed });
  }

  #replace(tripKey: string, booked: Booked | undefined): void {
    const { bookings, encounters } = this.#railway;
    const old = bookings.get(tripKey)?.bookings ?? [];
    const fresh = booked?.bookings ?? [];
    bookings.set(tripKey, booked);
    this.#rebooking ??= new Rebooking(this.#railway);
    this.#fresh ??= new Set();
    // A booking that stays keeps its place in the list.
    for (let index = 0; index < old.length || index < fresh.length; index++) {
      if (old[index] === fresh[index]) continue;
      if (index < old.length) {
        this.#rebooking.remove(old[index]);
        this.#fresh.delete(old[index]);
      }
      if (index < fresh.length) {
        this.#rebooking.add(fresh[index]);
        this.#fresh.add(fresh[index]);
      }
    }
    for (const key of [...encounters.hash('tripKey').keys(tripKey)]) {
      if (encounters.get(key)?.some((booking) => fresh.includes(booking as Booking))) continue;
      encounters.delete(key);
      this.#dirt.encounters.add(key);
    }
  }

  #meet(booking: Booking): void {
    const { runs, encounters, settings } = this.#railway;
    for (const other of neighboursOf(this.#railway, booking, settings.clashSeconds)) {
      const a = booking.tripKey < other.tripKey ? booking : other;
      const b = a === booking ? other : booking;
      if (canShare(runs.get(a.tripKey) as Run, a, runs.get(b.tripKey) as Run, b)) continue;
      const key = `${a.place}\n${a.tripKey}\n${a.call}\n${b.tripKey}\n${b.call}`;
      encounters.set(key, [a, b]);
      this.#dirt.encounters.add(key);
    }
  }
}

function areAsBooked(times: readonly Seconds[], booked: readonly Seconds[]): boolean {
  for (let moment = 0; moment < times.length; moment++)
    if (!isAsBooked(times[moment], booked[moment])) return false;
  return true;
}
