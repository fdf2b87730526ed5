import { deepStrictEqual } from 'node:assert';
import { writeFile } from 'node:fs/promises';
import type { Conflict } from '../domain/conflict.ts';
import type { Event, EventOf } from '../domain/events/schemas.ts';
import { arrivalAt, departureFrom } from '../domain/facts/calls.ts';
import { DEFAULT_SETTINGS } from '../domain/settings.ts';
import { type Seconds, toSeconds } from '../domain/time.ts';
import { type Day, linesOf } from './day.ts';

/** A moment is an index into `times`: 2n for the arrival at call n, and 2n + 1 for the departure. */
export interface LinkTrip {
  readonly trip: string;
  readonly times: readonly Seconds[];
}

/** A duty's legs stand together, in order. Coupled units have a leg each on one trip. */
export interface LinkLeg {
  readonly duty: string;
  /** An index into `trips`. */
  readonly trip: number;
  /** The moments at which it starts and ends. */
  readonly first: number;
  readonly last: number;
  readonly origin: string;
  readonly destination: string;
  /** It runs on from the leg before: that passes a delay on, but is no turnaround. */
  readonly through: boolean;
  /** What the unit needs between the leg before and this one. */
  readonly turnSeconds: Seconds;
}

export type LinkEvent = { readonly at: Seconds } & (
  | {
      readonly type: 'actual' | 'report';
      readonly trip: number;
      readonly moment: number;
      readonly delay: Seconds;
    }
  | { readonly type: 'fix'; readonly unit: string; readonly place: string }
);

/**
 * The part of a day on which a peer with knock-on and the three link rules must agree with Omloop: the plan without
 * its drivers, and the sightings, delay reports and position fixes. It leaves out the controllers' orders,
 * cancellations, blockages and defects. The files are for Omloop, and the lists say the same for a peer.
 */
export interface LinkDay extends Day {
  readonly trips: readonly LinkTrip[];
  readonly legs: readonly LinkLeg[];
  /** One for each line of `live`. */
  readonly events: readonly LinkEvent[];
}

/** The link conflicts that are open after each stretch of events, each as `KIND INBOUND OUTBOUND SHORTFALL`. */
export type LinkAnswer = readonly (readonly string[])[];

const LINK_KINDS = ['late-turnaround', 'double-booking', 'location-break'];

export async function writeLinkDay(day: Day): Promise<LinkDay> {
  const plan = (await eventsIn(day.plan)).filter(({ type }) => !type.startsWith('crew'));
  const stated = plan.filter((event) => event.type === 'trip.set');
  const trips = stated.map(({ trip, calls }) => ({
    trip,
    times: calls
      .flatMap(({ arrival, departure }) => [arrival ?? departure, departure ?? arrival])
      .map((time) => toSeconds(time as string)),
  }));
  const indexes = new Map(trips.map(({ trip }, index) => [trip, index]));
  const live = (await eventsIn(day.live)).filter((event) => linkEventOf(event, trips, indexes));
  const files = { plan: `${day.plan}.links`, live: `${day.live}.links` };
  await writeFile(files.plan, plan.map((event) => `${JSON.stringify(event)}\n`).join(''));
  await writeFile(files.live, live.map((event) => `${JSON.stringify(event)}\n`).join(''));
  return {
    ...files,
    trips,
    legs: legsOf(plan, stated, trips, indexes),
    events: live.map((event) => linkEventOf(event, trips, indexes) as LinkEvent),
  };
}

/** Omloop's conflicts in the form of one stretch of a `LinkAnswer`. A conflict without a shortfall has 0. */
export function linkConflicts(conflicts: readonly Conflict[]): string[] {
  return conflicts
    .filter(({ kind }) => LINK_KINDS.includes(kind))
    .map(({ kind, trips, shortfall = 0 }) => [kind, ...trips, shortfall].join(' '));
}

/** Throws unless both sides found the same, in any order, and found something. */
export function requireSameLinks(ours: LinkAnswer, peer: LinkAnswer): void {
  const sorted = (answer: LinkAnswer): LinkAnswer => answer.map((conflicts) => conflicts.toSorted());
  deepStrictEqual(sorted(peer), sorted(ours));
  if (ours.flat().length === 0) throw new Error('there were no link conflicts to compare');
}

async function eventsIn(path: string): Promise<Event[]> {
  const events: Event[] = [];
  for await (const lines of linesOf(path)) events.push(...lines.map((line) => JSON.parse(line)));
  return events;
}

function linkEventOf(
  event: Event,
  trips: readonly LinkTrip[],
  indexes: ReadonlyMap<string, number>,
): LinkEvent | undefined {
  const at = toSeconds(event.at);
  if (event.type === 'unit.located')
    return { type: 'fix', at, unit: event.unit, place: event.station ?? `${event.lat},${event.lon}` };
  if (event.type !== 'trip.delayed' && event.type !== 'trip.arrived' && event.type !== 'trip.departed')
    return;
  const trip = indexes.get(event.trip);
  if (trip === undefined) return;
  const call = Number(event.call ?? 0);
  if (event.type === 'trip.delayed')
    return { type: 'report', at, trip, moment: arrivalAt(call), delay: event.delay };
  const moment = event.type === 'trip.arrived' ? arrivalAt(call) : departureFrom(call);
  return { type: 'actual', at, trip, moment, delay: toSeconds(event.time) - trips[trip].times[moment] };
}

function legsOf(
  plan: readonly Event[],
  stated: readonly EventOf<'trip.set'>[],
  trips: readonly LinkTrip[],
  indexes: ReadonlyMap<string, number>,
): LinkLeg[] {
  const stations = plan.filter((event) => event.type === 'station.set');
  const turns = new Map(stations.map(({ station, minTurnaround }) => [station, minTurnaround]));
  const legs: LinkLeg[] = [];
  for (const { duty, legs: listed } of plan.filter((event) => event.type === 'duty.set')) {
    for (const leg of listed) {
      const trip = indexes.get(leg.trip) as number;
      const { calls, continues } = stated[trip];
      const [from, to] = [Number(leg.from ?? 0), Number(leg.to ?? calls.length - 1)];
      const before = legs.at(-1)?.duty === duty ? legs.at(-1) : undefined;
      const through = !!before && (before.trip === trip || trips[before.trip].trip === continues);
      const gap = before ? trips[trip].times[departureFrom(from)] - trips[before.trip].times[before.last] : 0;
      const origin = calls[from].station;
      legs.push({
        duty,
        trip,
        first: departureFrom(from),
        last: arrivalAt(to),
        origin,
        destination: calls[to].station,
        through,
        turnSeconds: through ? 0 : (turns.get(origin) ?? Math.min(DEFAULT_SETTINGS.turnSeconds, gap)),
      });
    }
  }
  return legs;
}
