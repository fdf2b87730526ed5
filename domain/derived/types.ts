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

/** A crew duty's share of a trip. */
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
  readonly drivers: readonly Driver[];
  /** The decisions that took a duty off it. */
  readonly cuts: readonly Decision[];
}

export interface Forecast {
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
