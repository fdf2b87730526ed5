import { arrivalAt } from '../facts/calls.ts';
import type { Railway } from '../railway.ts';
import type { Seconds } from '../time.ts';
import { occupation } from './occupation.ts';
import type { Booking, Run, Schedule, Use } from './types.ts';

/** How much earlier and later than it was booked a moment may come, before it is booked again. */
const EARLIER = 80;
const LATER = 100;

/** Once a booking of this length has gone, it pays to find the longest that is left. */
const LONG = 900;

export function isAsBooked(time: Seconds, booked: Seconds): boolean {
  return booked - EARLIER <= time && time <= booked + LATER;
}

/** It holds the use for any times that are as booked. */
export function bookingOf(railway: Railway, run: Run, use: Use, times: readonly Seconds[]): Booking {
  const { tripKey, place, call, stretch } = use;
  const { start, end } = occupation(railway, run, use, times);
  return {
    tripKey,
    place,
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
  readonly #places = new Map<string, { bookings: Booking[]; starts: Seconds[]; longest: Seconds }>();

  constructor(railway: Railway) {
    this.#railway = railway;
  }

  add(booking: Booking): void {
    const draft = this.#at(booking.place);
    const index = firstFrom(draft.starts, booking.earliest);
    draft.bookings.splice(index, 0, booking);
    draft.starts.splice(index, 0, booking.earliest);
    draft.longest = Math.max(draft.longest, lengthOf(booking));
  }

  remove(booking: Booking): void {
    const draft = this.#at(booking.place);
    const index = draft.bookings.indexOf(booking);
    draft.bookings.splice(index, 1);
    draft.starts.splice(index, 1);
    if (lengthOf(booking) === draft.longest && draft.longest > LONG)
      draft.longest = draft.bookings.reduce((most, other) => Math.max(most, lengthOf(other)), 0);
  }

  finish(): void {
    const { schedules } = this.#railway;
    for (const [place, draft] of this.#places)
      schedules.set(place, draft.bookings.length > 0 ? draft : undefined);
  }

  #at(place: string) {
    let draft = this.#places.get(place);
    if (!draft) {
      const { bookings = [], starts = [], longest = 0 } = this.#railway.schedules.get(place) ?? {};
      draft = { bookings: bookings.slice(), starts: starts.slice(), longest };
      this.#places.set(place, draft);
    }
    return draft;
  }
}

function lengthOf({ earliest, latest }: Booking): Seconds {
  return latest - earliest;
}

/** The bookings of other trips that share some time with one. */
export function neighboursOf({ schedules }: Railway, booking: Booking, seconds: Seconds): Booking[] {
  const { bookings, starts, longest } = schedules.get(booking.place) as Schedule;
  const found: Booking[] = [];
  for (let index = firstFrom(starts, booking.earliest - longest); index < bookings.length; index++) {
    if (starts[index] > booking.latest - seconds) break;
    const other = bookings[index];
    if (other.latest >= booking.earliest + seconds && other.tripKey !== booking.tripKey) found.push(other);
  }
  return found;
}

/** The index of the first booking that starts at or after a time. */
function firstFrom(starts: readonly Seconds[], time: Seconds): number {
  let low = 0;
  let high = starts.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (starts[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
