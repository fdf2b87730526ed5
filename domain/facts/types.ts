import type { Cause } from '../conflict.ts';
import type { EventOf } from '../events/schemas.ts';
import type { Position } from '../geography.ts';
import type { Seconds } from '../time.ts';
import type { PlannedTrip } from '../timetable.ts';

/** When a fact became known. Of two facts about one subject the newer stands, whichever arrived first. */
export interface Stamped {
  readonly at: Seconds;
}

export interface Station extends Stamped {
  readonly station: string;
  readonly name?: string;
  readonly position?: Position;
  readonly minTurnaround?: Seconds;
  readonly coupling?: boolean;
  readonly couplingTime?: Seconds;
  readonly stablingLength?: number;
  readonly platforms?: readonly { readonly platform: string; readonly length?: number }[];
}

export interface Section extends Stamped {
  readonly from: string;
  readonly to: string;
  readonly km?: number;
  readonly singleTrack?: boolean;
  readonly requires?: readonly string[];
}

export interface UnitType extends Stamped {
  readonly unitType: string;
  readonly family?: string;
  readonly carriages?: number;
  readonly length?: number;
  readonly seats?: number;
  readonly equipment?: readonly string[];
}

export interface Unit extends Stamped {
  readonly unit: string;
  readonly unitType?: string;
  /** Where, and from when, its rotation starts afresh. */
  readonly restart?: { readonly station: string; readonly time: Seconds; readonly offset: Seconds };
  /** How far it may run from a time on. */
  readonly service?: { readonly km: number; readonly time: Seconds };
  /** Its row in the sheets that a service follows, as last read. */
  readonly listed?: Pick<EventOf<'unit.set'>, 'unitType' | 'station' | 'kmToService'>;
}

/** A unit's cab that is in front on one hop, or one that is not. */
export interface Facing extends Stamped {
  readonly cab: string;
  readonly leads: boolean;
  readonly tripKey: string;
  readonly call?: CallReference;
}

export interface Trip extends PlannedTrip, Stamped {
  /** The UTC offset in which its times were written. */
  readonly offset: Seconds;
  readonly number?: string;
  readonly line?: string;
  readonly empty: boolean;
  readonly seatsNeeded?: number;
  readonly continues?: string;
  /** By call, where any call has one. */
  readonly platforms?: readonly (string | undefined)[];
  /** The calls that are passed without a stop. */
  readonly passes?: readonly number[];
  /** By call, where any call says whether the train reverses there. */
  readonly reversals?: readonly (boolean | undefined)[];
  /** By call, where any call gives the duties that leave it, front first. */
  readonly orders?: readonly (readonly string[] | undefined)[];
  /** The controller's changes to the planned times. The last is in force. */
  readonly retimings?: readonly Retiming[];
}

/** The statements that are in force about one trip, packed. */
export interface Statements extends Stamped {
  readonly date: string;
  readonly journey: string;
  readonly singles: string;
  /** The trip and its duties are made from them. */
  readonly ownsTrip: boolean;
  /** Nothing has told all its calls. */
  readonly partial: boolean;
}

export interface Retiming extends Stamped {
  readonly by?: string;
  readonly times: readonly Seconds[];
  readonly cause: Cause;
}

/** Who told us a live fact about a trip. */
export interface Sourced extends Stamped {
  readonly id?: string;
  readonly source?: string;
  readonly cause?: Cause;
}

/** A report or an actual. Its delay counts from the trip's times before any retiming. */
export interface Timing extends Sourced {
  readonly moment: number;
  readonly delay: Seconds;
}

export interface Progress {
  /** Both in order of moment, then of `at`, then of arrival. */
  readonly reports: readonly Timing[];
  readonly actuals: readonly Timing[];
  /** Each source's latest `trip.updated`, and whether the trip was still in its feed. */
  readonly updates?: readonly { readonly source: string; readonly at: Seconds; readonly listed: boolean }[];
}

/** An undefined end is the trip's own. */
export interface Cancellation extends Sourced {
  readonly from?: number;
  readonly to?: number;
  readonly reinstates: boolean;
}

export interface PlatformChange extends Sourced {
  readonly call: number;
  readonly platform: string;
}

/** The live facts that change a trip's shape, in order of `at`, then of arrival. */
export interface Alterations {
  readonly cancellations: readonly Cancellation[];
  readonly platforms: readonly PlatformChange[];
}

/** A call by what outlasts a new `trip.set`: its station, and how many visits came before. */
export interface Visit {
  readonly station: string;
  readonly visit: number;
}

export type CallReference = number | string | Visit;

export interface Leg {
  readonly tripKey: string;
  readonly from?: CallReference;
  readonly to?: CallReference;
  readonly position?: number;
  readonly travels?: boolean;
  readonly unit?: string;
}

/** A controller's change to who runs the hops that depart from `start` to `end`. */
export interface Decision extends Stamped {
  readonly type: string;
  readonly by?: string;
  readonly start: Seconds;
  readonly end: Seconds;
  /** The units that gave or took those hops. */
  readonly units: readonly string[];
  /** The keys of the trips on which it left hops to no other duty. */
  readonly dropped?: readonly string[];
  readonly cause: Cause;
}

export interface Duty extends Stamped {
  readonly duty: string;
  readonly date: string;
  readonly source?: string;
  /** As the last `duty.set` had it. */
  readonly planned: {
    readonly unit?: string;
    readonly unitType?: string;
    readonly standIn: boolean;
    readonly legs: readonly Leg[];
  };
  /** As decisions have left them. */
  readonly legs: readonly Leg[];
  /** The unit that a leg gets when it is swapped into this duty, in order of `after`. */
  readonly assignments: readonly { readonly after: Seconds; readonly unit?: string }[];
  readonly decisions: readonly Decision[];
  readonly version: number;
}

export interface CrewDuty extends Stamped {
  readonly crewDuty: string;
  readonly date: string;
  readonly legs: readonly Leg[];
}

/** That a crew duty's driver is there, or is not, for a time. */
export interface Availability extends Stamped {
  readonly available: boolean;
  readonly start: Seconds;
  readonly end: Seconds;
  readonly cause: Cause;
}

export interface Appointment extends Stamped {
  readonly maintenance: string;
  readonly unit: string;
  readonly station: string;
  readonly start: Seconds;
  readonly end: Seconds;
  readonly offset: Seconds;
}

export interface Defect extends Stamped {
  readonly defect: string;
  readonly unit: string;
  readonly effect: EventOf<'defect.reported'>['effect'];
  readonly cab?: string;
  readonly text?: string;
  readonly cause: Cause;
}

export interface Blockage extends Stamped {
  readonly blockage: string;
  readonly source?: string;
  readonly from: string;
  readonly to?: string;
  readonly platform?: string;
  readonly oneWay: boolean;
  readonly start: Seconds;
  readonly end?: Seconds;
  readonly text?: string;
  readonly cause: Cause;
  /** A lifted blockage is kept for a while, as the cause of the cancellations that it brought about. */
  readonly liftedAt?: Seconds;
}

/** A GPS fix or a sensor passing. */
export interface Fix extends Stamped {
  readonly unit: string;
  readonly source?: string;
  /** When the one before it was made. */
  readonly previous?: Seconds;
  readonly position?: Position;
  readonly station?: string;
}
