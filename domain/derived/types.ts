import type { Cause } from '../conflict.ts';
import type { Availability, Blockage, Decision, Trip, Unit, UnitType } from '../facts/types.ts';
import type { Seconds } from '../time.ts';

/** The ways out of a station. */
export interface Junction {
  /** The stations that are one hop of some trip away. */
  readonly neighbours: readonly string[];
  readonly sections: readonly { readonly to: string; readonly metres: number }[];
}

/** The track that a hop uses or a blockage closes, as station ids and the keys of directed sections. */
export interface Track {
  readonly covers: readonly string[];
}

/** A section as one path runs over it. */
export interface Stretch {
  readonly section: string;
  readonly from: string;
  readonly to: string;
  /** How much of the path lies before its start, and before its end: from 0 to 1. */
  readonly enters: number;
  readonly leaves: number;
  /** Both undefined where nobody said. */
  readonly singleTrack: boolean | undefined;
  readonly requires: readonly string[] | undefined;
}

/** The track of a hop. */
export interface Path extends Track {
  readonly stations: readonly string[];
  readonly stretches: readonly Stretch[];
  /** Undefined unless each section has its `km`, or positions at both ends. */
  readonly metres: number | undefined;
  /** The latitude and longitude of each station that has them, in a row. Undefined unless both ends do. */
  readonly positions: readonly number[] | undefined;
}

/** A longest stretch of running hops within a leg. Its times are planned ones. */
export interface Piece {
  readonly tripKey: string;
  readonly trip: Trip;
  readonly from: number;
  readonly to: number;
  readonly departure: Seconds;
  readonly arrival: Seconds;
  readonly duty: string;
  readonly dutyKey: string;
  /** Its duty's service day. */
  readonly date: string;
  readonly position: number | undefined;
  /** How its unit or driver gets to its start is not in the plan. */
  readonly travels: boolean;
  /** It is a driver's, and its duty is a crew duty. */
  readonly crew: boolean;
  readonly unit: string | undefined;
  readonly type: UnitType | undefined;
  readonly rotation: string;
  /** It belongs to no known circulation, so that nothing can be said of its links. */
  readonly standIn: boolean;
  /** The last decision that moved it. */
  readonly decision: Decision | undefined;
}

/** A cancelled hop of a leg. */
export interface Gap {
  readonly rotation: string;
  readonly departure: Seconds;
  readonly cause: Cause;
}

/** A duty as it will run. */
export interface Working {
  readonly pieces: readonly Piece[];
  readonly gaps: readonly Gap[];
  readonly decisions: readonly Decision[];
  /** Every rotation that it has, or had, a share in. */
  readonly rotations: readonly string[];
}

/** Two neighbouring pieces of a rotation. */
export interface Link {
  readonly a: Piece;
  readonly b: Piece;
  readonly overlaps: boolean;
  readonly sound: boolean;
  readonly through: boolean;
  /** The plan does not show what happens between the two. Its places may then differ. */
  readonly unseen: boolean;
  /** Whether a late `a` holds `b` up. */
  readonly knocksOn: boolean;
  readonly turnSeconds: Seconds;
  /** Why these two are neighbours. */
  readonly cause: Cause;
}

/** The piece with which a rotation starts afresh, from where its unit was said to be. */
export interface Start {
  readonly piece: Piece;
  readonly restart: NonNullable<Unit['restart']>;
  readonly cause: Cause;
}

export interface Rotation {
  readonly pieces: readonly Piece[];
  readonly links: readonly Link[];
  readonly start: Start | undefined;
  readonly unitTypes: readonly string[];
  /** Its pieces' planned departures, to find one by without touching the others. */
  readonly departures: readonly Seconds[];
  readonly gaps: readonly Gap[];
  readonly decisions: readonly Decision[];
}

/** The train on a running hop. */
export interface Formation {
  readonly pieces: readonly Piece[];
  /** One for each unit, or duty without one. */
  readonly types: readonly (UnitType | undefined)[];
}

export interface Obstacle {
  readonly hop: number;
  readonly blockage: Blockage;
}

/** A crew duty as it will run. */
export interface Crew extends Pick<Rotation, 'pieces' | 'links'> {
  readonly absences: readonly Availability[];
}

/** A crew duty's piece of a trip. */
export interface Driver {
  readonly crewDuty: string;
  readonly from: number;
  readonly to: number;
  readonly absences: readonly Availability[];
}

/** A trip with everything about it that no report or actual can change. */
export interface Run {
  readonly key: string;
  readonly trip: Trip;
  readonly planned: readonly Seconds[];
  /** By hop; undefined where it is cancelled. */
  readonly formations: readonly (Formation | undefined)[];
  readonly pieces: readonly Piece[];
  /** The links that lead into this trip, and out of it. */
  readonly links: readonly Link[];
  readonly onward: readonly Link[];
  readonly starts: readonly Start[];
  /** The open blockages on its running hops, whatever their times. */
  readonly obstacles: readonly Obstacle[];
  /** By hop. */
  readonly paths: readonly Path[];
  readonly drivers: readonly Driver[];
  /** Whether a driver is away at some time, or one has been taken off it and a hop has none. */
  readonly mayLackDriver: boolean;
  /** The drivers' links into it, but for those who come in on its own unit. */
  readonly crewLinks: readonly Link[];
  readonly crewOnward: readonly Link[];
  /** The links of units and drivers that can hold it up. */
  readonly holds: readonly Link[];
  /** The calls at which a unit's or a driver's piece ends. */
  readonly ends: readonly number[];
  /** The decisions that took a duty off it. */
  readonly cuts: readonly Decision[];
}

/** A link's wait as a delay to the moments from `first` to `last`. */
export interface Wait {
  readonly link: Link;
  readonly first: number;
  readonly last: number;
  readonly delay: Seconds;
  readonly cause: Cause;
}

export interface Forecast {
  /** One for each link that holds the trip up, or did until an actual. */
  readonly waits: readonly Wait[];
  /** By moment. */
  readonly times: readonly Seconds[];
  /** The moment of the last actual, or -1. */
  readonly lastActual: number;
  /** Why the trip is late, at each call where a piece ends late. */
  readonly lateness: readonly { readonly call: number; readonly cause: Cause }[];
}

/** A unit with its type's figures. */
export interface FleetUnit extends Omit<UnitType, 'at' | 'unitType'> {
  readonly unit: string;
  readonly unitType?: string;
  readonly station?: string;
  readonly kmToService?: number;
}

/** A call's use of its platform, or a hop's of a single-track section. */
export interface Use {
  readonly tripKey: string;
  /** The key of a platform or a section. */
  readonly place: string;
  /** The call, or the hop. */
  readonly call: number;
  readonly stretch: Stretch | undefined;
}

/** A use, with times that its forecast lies within. They are wide, so that few forecasts move them. */
export interface Booking extends Use {
  readonly earliest: Seconds;
  readonly latest: Seconds;
}

/** A trip's bookings, with the times for which they were made. */
export interface Booked {
  readonly times: readonly Seconds[];
  readonly bookings: readonly Booking[];
}

export interface Schedule {
  /** In order of `earliest`. */
  readonly bookings: readonly Booking[];
  /** Their `earliest`, to search without touching them. */
  readonly starts: readonly Seconds[];
  /** None is longer. */
  readonly longest: Seconds;
}

/** Two trains' uses of one place, in order of their keys. */
export type Clash = readonly [Use, Use];

/** A unit standing at a station that states its stabling length. */
export interface Stay {
  readonly station: string;
  readonly from: Seconds;
  readonly to: Seconds;
  readonly offset: Seconds;
  readonly unit: string | undefined;
  readonly length: number | undefined;
  readonly cause: Cause;
}
