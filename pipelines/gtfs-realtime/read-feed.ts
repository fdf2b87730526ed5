import { parseEvent } from '../../domain/events/parse.ts';
import type { Event } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { type Seconds, toIso } from '../../domain/time.ts';
import type { PlannedTrip } from '../../domain/timetable.ts';
import { carEvents, type Train, unitsOf } from './cars.ts';
import type { Stamp } from './claims.ts';
import { type Closure, closureEvents, closuresOf } from './closures.ts';
import { extraTrip, isExtra, removeExtra } from './extra-trips.ts';
import type { Entity, Feed, StopTimeUpdate, TripUpdate, VehiclePosition } from './feed.ts';
import type { MatchedTrip } from './match-calls.ts';
import { isOtherMode, keyOf, matchTrip, type Plan } from './match-trip.ts';
import { platformEvents } from './platforms.ts';
import { isCancelled, tripState } from './trip-state.ts';

const STOPPED_AT = 1;

export interface FeedContext extends Plan {
  readonly source: string;
  /** Stands in for a snapshot's missing timestamp. */
  readonly receivedAt: Seconds;
  /** All of this source's snapshots come from one address. */
  readonly oneFeed?: boolean;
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

/** Turns a snapshot into the events that bring the engine in line with it. */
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

class Snapshot {
  readonly #feed: Feed;
  readonly #context: FeedContext;
  readonly #at: Seconds;
  readonly #stamp: Stamp;
  /** Every trip that is named. One whose update is broken has no events, and so keeps its earlier state. */
  readonly #trips = new Map<string, Event[]>();
  readonly #matches = new Map<string, MatchedTrip>();
  readonly #deleted: PlannedTrip[] = [];
  /** By vehicle. */
  readonly #fixes: Event[][] = [];
  readonly #trains: Train[] = [];
  readonly #closures: Closure[][] = [];
  /** Those that are named, which is all that a differential snapshot speaks for. */
  readonly #units = new Set<string>();
  readonly #alerts = new Set<string>();
  readonly #unmatched: string[] = [];

  constructor(feed: Feed, context: FeedContext) {
    this.#feed = feed;
    this.#context = context;
    this.#at = feed.timestamp ?? context.receivedAt;
    this.#stamp = { at: this.#at, source: context.source };
  }

  read({ id, isDeleted, tripUpdate, vehicle, alert }: Entity): void {
    if (alert || isDeleted) this.#alerts.add(id);
    if (isDeleted) {
      for (const unit of vehicle ? unitsOf(vehicle, this.#context.timetable) : []) this.#units.add(unit);
      // Where only the entity's id is left, that is most often the trip's.
      const planned = (tripUpdate || !vehicle) && this.#tripOf(tripUpdate ?? { trip: { tripId: id } });
      if (planned) this.#deleted.push(planned);
      return;
    }
    if (tripUpdate && !isOtherMode(tripUpdate.trip, this.#context)) this.#readTrip(tripUpdate);
    if (vehicle && !isOtherMode(vehicle.trip ?? {}, this.#context)) this.#readVehicle(vehicle);
    if (alert) this.#closures.push(closuresOf(id, alert));
  }

  finish(): Omit<FeedReading, 'faults'> {
    const [context, stamp] = [this.#context, this.#stamp];
    const known = this.#listsAll('tripUpdate') ? context.timetable.updatedBy(context.source) : [];
    const left = new Map([...known, ...this.#deleted].map((trip) => [keyOf(trip), trip]));
    const gone = [...left.values()].filter((trip) => !this.#trips.has(keyOf(trip)));
    const updated = [...this.#trips.values()].filter((events) => events.length > 0);
    const [allVehicles, allAlerts] = [this.#listsAll('vehicle'), this.#listsAll('alert')];
    return {
      events: [
        ...updated.flat(),
        ...platformEvents(this.#matches, gone, context, stamp),
        ...gone.map((trip) => this.#gone(trip)),
        ...carEvents(this.#trains, (unit) => allVehicles || this.#units.has(unit), context.timetable, stamp),
        ...gone.flatMap((trip) => removeExtra(trip, context, stamp)),
        ...closureEvents(this.#closures.flat(), (id) => allAlerts || this.#alerts.has(id), context, stamp),
        ...this.#fixes.flat(),
      ],
      matched: updated.length + this.#deleted.length + this.#fixes.length,
      unmatched: this.#unmatched,
    };
  }

  /** Among captures of several feeds, one of positions says nothing about trips. An empty one does. */
  #listsAll(kind: 'tripUpdate' | 'vehicle' | 'alert'): boolean {
    const { differential, entities, faults } = this.#feed;
    if (differential) return false;
    // Alerts are mostly absent, so their feed cannot be told by its contents.
    const isWhole = entities.length === 0 || (kind === 'alert' && this.#context.oneFeed === true);
    return entities.some((entity) => entity[kind]) || (isWhole && faults.length === 0);
  }

  #readTrip(update: TripUpdate): void {
    const { tripId, routeId, startTime } = update.trip;
    const name = `trip ${JSON.stringify(tripId || [routeId, startTime].join(' '))}`;
    const found = isExtra(update)
      ? extraTrip(update, this.#context, this.#stamp)
      : matchTrip(update, this.#at, this.#context);
    if (typeof found === 'string') {
      this.#unmatched.push(`${name} ${found}`);
      return;
    }
    const { match, events } = 'match' in found ? found : { match: found, events: [] };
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
    this.#trips.set(key, [...events, { type: 'trip.updated', ...this.#about(match.planned), ...state }]);
    this.#matches.set(key, match);
  }

  #readVehicle(seen: VehiclePosition): void {
    const { vehicle, trip, position, stopId = '', currentStatus, timestamp } = seen;
    const { keys, source, timetable } = this.#context;
    const units = unitsOf(seen, timetable);
    const stop = [...keys.values()].find((day) => day.stops.has(stopId))?.stops.get(stopId);
    // A vehicle without a fix is sent at 0, 0.
    const place =
      position?.latitude || position?.longitude
        ? { lat: withoutFloatNoise(position.latitude), lon: withoutFloatNoise(position.longitude) }
        : currentStatus === STOPPED_AT && stopId && { station: stop?.station.id ?? stopId };
    const at = toIso(Math.min(timestamp || this.#at, this.#at));
    const name = vehicle?.id || vehicle?.label;
    if (place && (name || units.length > 0)) {
      const located = units.length > 0 ? units : [name];
      this.#fixes.push(
        located.map((unit) => parseEvent({ type: 'unit.located', at, source, unit, ...place })),
      );
    }
    for (const unit of units) this.#units.add(unit);
    const planned = trip && units.length > 0 && this.#tripOf({ trip });
    if (planned) this.#trains.push({ trip: planned, units });
  }

  /** The trip that a descriptor names, if the engine has it. */
  #tripOf(update: TripUpdate): PlannedTrip | undefined {
    const extra = isExtra(update) && extraTrip(update, this.#context, this.#stamp);
    if (typeof extra === 'object') return extra.events.length === 0 ? extra.match.planned : undefined;
    const match = matchTrip(update, this.#at, this.#context);
    if (typeof match === 'string') return undefined;
    // An extra trip may borrow the id of a planned one.
    const { trip, date } = match.planned;
    return extra && this.#context.keys.get(date)?.calls.has(trip) ? undefined : match.planned;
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
