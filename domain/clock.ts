import { type Event, isPlanEvent } from './events/schemas.ts';
import { endOfPlan } from './facts/maps.ts';
import type { Railway } from './railway.ts';
import { Refusal } from './refusal.ts';
import type { Tally } from './round.ts';
import { HOUR, MINUTE, type Seconds, toIso, writtenOffset } from './time.ts';

const AHEAD_OF_WALL = 5 * MINUTE;
const BEYOND_PLAN = 48 * HOUR;

export function refuseFuture(at: Seconds, wall: Seconds): void {
  if (at <= wall + AHEAD_OF_WALL) return;
  throw new Refusal(`at is over 5 minutes ahead of the wall clock, ${toIso(Math.floor(wall))}`);
}

/** Moves the event clock on, but never far beyond the plan, where it would end every conflict. */
export function followEvent({ facts, settings }: Railway, event: Event, at: Seconds, tally: Tally): void {
  const firstTrip = (event.type === 'trip.set' || event.type === 'trip.stated') && facts.trips.size === 1;
  if (at <= tally.now && !firstTrip) return;
  const lastArrival = endOfPlan(facts);
  if (at > lastArrival + BEYOND_PLAN) {
    if (isPlanEvent(event)) return;
    throw new Refusal(`at is over 48 hours after the known plan's last arrival, ${toIso(lastArrival)}`);
  }
  // Before the first trip there was no plan to hold a stamp against, so a wrong one may have set the clock.
  if (settings.clock !== 'events' || (at <= tally.now && tally.now <= lastArrival + BEYOND_PLAN)) return;
  tally.now = at;
  tally.offset = writtenOffset(event.at);
  tally.sweptAt = Math.min(tally.sweptAt, at);
}
