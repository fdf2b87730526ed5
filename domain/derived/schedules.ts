import { arrivalAt } from '../facts/calls.ts';
import type { Railway } from '../railway.ts';
import type { Seconds } from '../time.ts';
import { occupation } from './occupation.ts';
import type { Booking, Run, Schedule, Use } from './types.ts';

/** How much earlier and later than it was booked a moment may come, before it is booked again. */
const EARLIER = 50;
const LATER = 100;

export function isAsBooked(time: Seconds, booked: Seconds): boolean {
  return booked - EARLIER <= time && time <= booked + LATER;
}

/** It holds the use for any times that are as booked. */
export function bookingOf(railway: Railway, run: Run, use: Use, times: readonly Seconds[]): Booking {
  const { tripKey, place, call, stretch } = use;
  const { start, end } = occupation(railway, run, use, times);
  return {
    tripKey,
    // Bookings share the text of their place.
    place: railway.schedules.get(place)?.bookings[0].place ?? place,
    call,
    stretch,
    earliest: Math.floor(start) - EARLIER - 1,
    latest: Math.ceil(end) + LATER + (stretch ? 1 : railway.settings.clashSeconds),
  };
}

/** Whether a use has a moment that differs: a platform has its call's two, and a section its hop's. */
export function isMoved(
  { call, stretch }: Use,
  before: readonly Seconds[],
  after: readonly Seconds[],
): boolean {
  const first = arrivalAt(call) + (stretch ? 1 : 0);
  return before[first] !== after[first] || before[first + 1] !== after[first + 1];
}

/** Gathers changes to the bookings, so that each place's schedule is written once. */
export class Rebooking {
  readonly #railway: Railway;
  readonly #places = new Map<string, Booking[]>();

  constructor(railway: Railway) {
    this.#railway = railway;
  }

  add(booking: Booking): void {
    const listed = this.#at(booking.place);
    listed.splice(firstFrom(listed, booking.earliest), 0, booking);
  }

  remove(booking: Booking): void {
    const listed = this.#at(booking.place);
    listed.splice(listed.indexOf(booking), 1);
  }

  finish(): void {
    const { schedules } = this.#railway;
    for (const [place, bookings] of this.#places) schedules.set(place, scheduleOf(bookings));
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

/** The bookings of other trips that share some time with one. */
export function neighboursOf({ schedules }: Railway, booking: Booking, seconds: Seconds): Booking[] {
  const { bookings, longest } = schedules.get(booking.place) as Schedule;
  const found: Booking[] = [];
  for (let index = firstFrom(bookings, booking.earliest - longest); index < bookings.length; index++) {
    const other = bookings[index];
    if (other.earliest > booking.latest - seconds) break;
    if (other.latest >= booking.earliest + seconds && other.tripKey !== booking.tripKey) found.push(other);
  }
  return found;
}

/** The index of the first booking that starts at or after a time. */
function firstFrom(bookings: readonly Booking[], time: Seconds): number {
  let low = 0;
  let high = bookings.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (bookings[middle].earliest < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
