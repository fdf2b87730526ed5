import { parseEvent } from '../../domain/events/parse.ts';
import type { Event } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { type Seconds, toIso } from '../../domain/time.ts';
import type { PlannedTrip } from '../../domain/timetable.ts';
import type { Entity, Feed, StopTimeUpdate, TripUpdate, VehiclePosition } from './feed.ts';
import type { MatchedTrip } from './match-calls.ts';
import { isOtherMode, matchTrip, type Plan } from './match-trip.ts';
import { isCancelled, tripState } from './trip-state.ts';

const STOPPED_AT = 1;

export interface FeedContext extends Plan {
  readonly source: string;
  /** Stands in for a snapshot's missing timestamp. */
  readonly receivedAt: Seconds;
}

export interface FeedReading {
  readonly events: Event[];
  /** The trip updates and vehicle positions that became events. */
  readonly matched: number;
  /** The trips that the plan does not have. These are no errors. */
  readonly unmatched: string[];
  /** Broken entities. */
  readonly faults: string[];
}

/** Turns a snapshot into `trip.updated`, `trip.replatformed` and `unit.located` events. */
export function readFeed(feed: Feed, context: FeedContext): FeedReading {
  const snapshot = new Snapshot(feed, context);
  const faults = [...feed.faults];
  for (const entity of feed.entities) {
    try {
      snapshot.read(entity);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      faults.push(`entity ${JSON.stringify(entity.id)}: ${error.message}`);
    }
  }
  return { ...snapshot.finish(), faults };
}

const keyOf = ({ trip, date }: PlannedTrip): string => `${date} ${trip}`;

class Snapshot {
  readonly #feed: Feed;
  readonly #context: FeedContext;
  readonly #at: Seconds;
  /** Every trip that is named. One whose update is broken has no events, and so keeps its earlier state. */
  readonly #trips = new Map<string, Event[]>();
  readonly #fixes: Event[] = [];
  readonly #unmatched: string[] = [];

  constructor(feed: Feed, context: FeedContext) {
    this.#feed = feed;
    this.#context = context;
    this.#at = feed.timestamp ?? context.receivedAt;
  }

  read({ id, isDeleted, tripUpdate, vehicle }: Entity): void {
    if (isDeleted) {
      // Where only the entity's id is left, that is most often the trip's.
      if (tripUpdate || !vehicle) this.#withdraw(tripUpdate ?? { trip: { tripId: id } });
      return;
    }
    if (tripUpdate && !isOtherMode(tripUpdate.trip, this.#context)) this.#readTrip(tripUpdate);
    if (vehicle && !isOtherMode(vehicle.trip ?? {}, this.#context)) this.#readVehicle(vehicle);
  }

  finish(): Omit<FeedReading, 'faults'> {
    const { differential, entities, faults } = this.#feed;
    // A snapshot of positions or alerts alone says nothing about trips. An empty one does.
    const listsAllTrips =
      !differential &&
      (entities.some((entity) => entity.tripUpdate) || entities.length + faults.length === 0);
    const known = listsAllTrips ? this.#context.timetable.updatedBy(this.#context.source) : [];
    const gone = known.filter((trip) => !this.#trips.has(keyOf(trip))).map((trip) => this.#gone(trip));
    const updated = [...this.#trips.values()].filter((events) => events.length > 0);
    return {
      events: [...updated.flat(), ...gone, ...this.#fixes],
      matched: updated.length + this.#fixes.length,
      unmatched: this.#unmatched,
    };
  }

  #withdraw(update: TripUpdate): void {
    const match = matchTrip(update, this.#at, this.#context);
    if (typeof match !== 'string') this.#trips.set(keyOf(match.planned), [this.#gone(match.planned)]);
  }

  #readTrip(update: TripUpdate): void {
    const { tripId, routeId, startTime } = update.trip;
    const name = `trip ${JSON.stringify(tripId || [routeId, startTime].join(' '))}`;
    const match = matchTrip(update, this.#at, this.#context);
    if (typeof match === 'string') {
      this.#unmatched.push(`${name} ${match}`);
      return;
    }
    // One stray stop is a detour. With nothing but strays, the feed is probably about another timetable.
    if (
      match.strays.length > 0 &&
      !match.updates.some(Boolean) &&
      !isCancelled(update) &&
      update.delay === undefined
    ) {
      this.#unmatched.push(`${name} has no call at ${stopName(match.strays[0])}`);
      return;
    }
    const key = keyOf(match.planned);
    if (!this.#trips.has(key)) this.#trips.set(key, []);
    const observedAt = update.timestamp ? Math.min(update.timestamp, this.#at) : this.#feed.timestamp;
    const state = tripState(update, match, this.#at, observedAt);
    this.#trips.set(key, [
      { type: 'trip.updated', ...this.#about(match.planned), ...state },
      ...this.#platformChanges(match),
    ]);
  }

  #platformChanges({ planned, updates, calls }: MatchedTrip): Event[] {
    const stops = this.#context.keys.get(planned.date)?.stops;
    return updates.flatMap((update, call): Event[] => {
      const platform = stops?.get(
        update?.stopTimeProperties?.assignedStopId || update?.stopId || '',
      )?.platform;
      const current = this.#context.timetable.changedPlatform(planned, call) ?? calls?.[call].platform;
      if (platform === undefined || platform === current) return [];
      return [{ type: 'trip.replatformed', ...this.#about(planned), call, platform }];
    });
  }

  #readVehicle({ vehicle, position, stopId = '', currentStatus, timestamp }: VehiclePosition): void {
    const { keys, source } = this.#context;
    const unit = vehicle?.id || vehicle?.label;
    const stop = [...keys.values()].find((day) => day.stops.has(stopId))?.stops.get(stopId);
    // A vehicle without a fix is sent at 0, 0.
    const place =
      position?.latitude || position?.longitude
        ? { lat: withoutFloatNoise(position.latitude), lon: withoutFloatNoise(position.longitude) }
        : currentStatus === STOPPED_AT && stopId && { station: stop?.station.id ?? stopId };
    if (!unit || !place) return;
    const at = toIso(Math.min(timestamp || this.#at, this.#at));
    this.#fixes.push(parseEvent({ type: 'unit.located', at, source, unit, ...place }));
  }

  #gone(planned: PlannedTrip): Event {
    return { type: 'trip.updated', ...this.#about(planned) };
  }

  #about({ trip, date }: PlannedTrip): { at: string; source: string; trip: string; date: string } {
    return { at: toIso(this.#at), source: this.#context.source, trip, date };
  }
}

function stopName({ stopId, stopSequence }: StopTimeUpdate): string {
  return stopId ? `stop ${JSON.stringify(stopId)}` : `stop_sequence ${stopSequence}`;
}

/** Positions travel as 32-bit floats, which are good to about a metre. */
function withoutFloatNoise(degrees: number): number {
  return Math.round(degrees * 1e5) / 1e5;
}
