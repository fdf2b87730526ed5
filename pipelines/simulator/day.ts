import type { Event } from '../../domain/events/schemas.ts';
import type { Seconds } from '../../domain/time.ts';
import type { Stage } from './network.ts';
import type { Station } from './stations.ts';
import type { UnitType } from './unit-types.ts';

export type Cause = NonNullable<Event['cause']>;

export interface Trip {
  readonly number: number;
  /** An empty run has no line. */
  readonly line?: string;
  readonly continues?: Trip;
  /** The share of its seats that passengers need. */
  readonly load: number;
  readonly hops: Hop[];
  /** One for each call. */
  readonly platforms: string[];
  /** Which unit of a double set is planned in front, as the train faces at its first call. */
  front?: Diagram;
  /** The delay that was last reported. */
  reported: Seconds;
}

export interface Hop {
  readonly trip: Trip;
  /** The index of the call from which it leaves. */
  readonly call: number;
  readonly stage: Stage;
  readonly departure: Seconds;
  readonly arrival: Seconds;
  /** The planned departure, unless the train must wait for an order. */
  notBefore: Seconds;
  /** As planned, with the unit that works the whole trip first. */
  diagrams: readonly Diagram[];
  driver: Driver | undefined;
  isCancelled: boolean;
  /** The duties that are yet to work it: none once it has left or is cancelled. */
  duties: readonly Duty[];
}

/** A day's planned work for a unit of a type. */
export interface Diagram {
  readonly id: string;
  readonly type: UnitType;
  /** It only strengthens trains that another unit works. */
  readonly isExtra: boolean;
  readonly hops: readonly Hop[];
}

export interface Driver {
  readonly id: string;
  /** The whole day's, in order. */
  hops: Hop[];
}

/** A service day as it is planned, before its units are chosen. */
export interface Roster {
  readonly date: string;
  readonly midnight: Seconds;
  readonly diagrams: readonly Diagram[];
  readonly drivers: readonly Driver[];
}

export const NO_DUTIES: readonly Duty[] = [];

export interface Unit {
  readonly number: number;
  readonly type: UnitType;
  /** Where it stands, or will stand when its present hop ends. */
  station: Station;
  kmToService: number;
}

/** A train on its way. It is `km` along the hop's path at `since`, and goes on evenly from then. */
export interface Movement {
  readonly hop: Hop;
  readonly duties: readonly Duty[];
  km: number;
  since: Seconds;
  arrival: Seconds;
}

export interface Duty {
  readonly id: string;
  unit: Unit;
  /** The running hops that are still ahead, in order. Each starts where the one before it ends. */
  hops: Hop[];
  movement?: Movement;
  /** The hop that it began last. */
  last?: Hop;
  /** When its unit came in, and can start to turn. */
  freeAt: Seconds;
  /** The disruption that has made it late. */
  cause?: Cause;
}

export interface Appointment {
  readonly unit: Unit;
  readonly station: Station;
  readonly start: Seconds;
  readonly end: Seconds;
}

/** A service day: first its plan, and then, as it is run, what is left of it. */
export interface Day extends Roster {
  /** One for each diagram, in the same order. */
  readonly duties: readonly Duty[];
  readonly spares: Unit[];
  readonly appointments: readonly Appointment[];
}

/** Neighbouring hops of one trip, from one call to a later one. */
export interface Leg {
  readonly trip: Trip;
  readonly from: number;
  to: number;
}

export function legsOf(hops: readonly Hop[]): Leg[] {
  const legs: Leg[] = [];
  for (const { trip, call } of hops) {
    const leg = legs.at(-1);
    if (leg?.trip === trip && leg.to === call) leg.to++;
    else legs.push({ trip, from: call, to: call + 1 });
  }
  return legs;
}

/** Whether a unit goes from one hop to the next without turning. */
export function isThrough(before: Hop, after: Hop): boolean {
  return before.trip === after.trip || before.trip === after.trip.continues;
}
