import type { Railway } from '../railway.ts';
import { MINUTE, type Seconds } from '../time.ts';
import type { Interval } from './occupation.ts';
import type { Booking, Schedule, Use } from './types.ts';

/** How much earlier and later than its forecast a place is booked. */
const EARLIER = MINUTE;
const LATER = 3 * MINUTE;

export function bookingOf(
  { schedules }: Railway,
  { tripKey, place, call, stretch }: Use,
  { start, end }: Interval,
): Booking {
  // Bookings share the text of their place, and whole numbers take the least memory.
  const shared = schedules.get(place)?.bookings[0].place ?? place;
  return {
    tripKey,
    place: shared,
    call,
    stretch,
    earliest: Math.floor(start) - EARLIER,
    latest: Math.ceil(end) + LATER,
  };
}

/** Gathers changes to the bookings, so that each place's schedule is written once. */
export class Rebooking {
  readonly #railway: Railway;
  readonly #places = new Map<string, Booking[]>();

  constructor(railway: Railway) {
    this.#railway = railway;
  }

  replace(tripKey: string, fresh: readonly Booking[]): void {
    const { bookings } = this.#railway;
    const old = bookings.get(tripKey) ?? [];
    bookings.set(tripKey, fresh.length > 0 ? fresh : undefined);
    for (const booking of old) {
      if (fresh.includes(booking)) continue;
      const listed = this.#at(booking.place);
      listed.splice(listed.indexOf(booking), 1);
    }
    for (const booking of fresh) {
      if (old.includes(booking)) continue;
      const listed = this.#at(booking.place);
      listed.splice(firstFrom(listed, booking.earliest), 0, booking);
    }
  }

  finish(): void {
    for (const [place, bookings] of this.#places) this.#railway.schedules.set(place, scheduleOf(bookings));
  }

  #at(place: string): Booking[] {
    const bookings = this.#places.get(place) ?? this.#railway.schedules.get(place)?.bookings.slice() ?? [];
    this.#places.set(place, bookings);
    return bookings;
  }
}

function scheduleOf(bookings: readonly Booking[]): Schedule | undefined {
  let longest = 0;
  for (const { earliest, latest } of bookings) longest = Math.max(longest, latest - earliest);
  return bookings.length > 0 ? { bookings, longest } : undefined;
}

/** The index of the first booking that starts at or after a time. */
export function firstFrom(bookings: readonly Booking[], time: Seconds): number {
  let low = 0;
  let high = bookings.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (bookings[middle].earliest < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
