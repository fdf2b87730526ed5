// What the service tells the desk. These are types alone, so that the desk can share them.

import type { Effect, Status } from '../api.ts';
import type { Conflict, Severity } from '../conflict.ts';
import type { Event } from '../events/schemas.ts';
import type { Position } from '../geography.ts';
import type { Language, Phrase } from '../language.ts';
import type { Seconds } from '../time.ts';

export interface DeskStation {
  readonly name: string;
  readonly position?: Position;
  readonly platforms?: readonly string[];
}

export interface DeskUnit {
  readonly unitType?: string;
  readonly family?: string;
  readonly seats?: number;
  readonly length?: number;
  /** Where it was said to be, as of a time. */
  readonly restart?: { readonly station: string; readonly time: Seconds };
}

/** A duty's running stretch of a trip, between two calls. Pieces that share a hop are coupled. */
export interface DeskPiece {
  readonly from: number;
  readonly to: number;
  readonly duty: string;
  /** The duty's service day. */
  readonly date: string;
  readonly unit?: string;
  readonly unitType?: string;
}

export interface DeskTrip {
  readonly trip: string;
  readonly date: string;
  readonly number: string;
  readonly line?: string;
  readonly empty?: true;
  readonly stations: readonly string[];
  /** By moment: arrival at call 0, departure from call 0, arrival at call 1, and so on. */
  readonly planned: readonly Seconds[];
  /** By moment, the forecast less the plan. Absent where all are 0. */
  readonly delays?: readonly Seconds[];
  /** The moment of the last actual, or -1. */
  readonly lastActual: number;
  /** The cancelled hops. Hop 0 leaves call 0. */
  readonly cancelled?: readonly number[];
  readonly passes?: readonly number[];
  readonly pieces: readonly DeskPiece[];
  /** The cancelled stretches, each with the duty that would have run it. */
  readonly gaps?: readonly DeskPiece[];
}

export interface DeskAppointment {
  readonly unit: string;
  readonly station: string;
  readonly start: Seconds;
  readonly end: Seconds;
}

export interface DeskBlockage {
  readonly from: string;
  readonly to?: string;
  readonly platform?: string;
  readonly oneWay: boolean;
  readonly start: Seconds;
  readonly end?: Seconds;
  readonly liftedAt?: Seconds;
  readonly text?: string;
  /** The stations along the closed track, from `from` to `to`. Empty where no track is known. */
  readonly stations: readonly string[];
  readonly incident: string;
}

export interface DeskDefect {
  readonly at: Seconds;
  readonly unit: string;
  readonly effect: 'none' | 'not-leading' | 'out-of-service' | 'immobile';
  readonly cab?: string;
  readonly text?: string;
  readonly incident: string;
}

export interface DeskCrewDuty {
  readonly crewDuty: string;
  readonly date: string;
  /** Keys of trips. */
  readonly trips: readonly string[];
  /** When its driver is unavailable. */
  readonly absence?: { readonly start: Seconds; readonly end?: Seconds };
}

export interface Signed {
  readonly at: Seconds;
  readonly by?: string;
}

/** What controllers have done about one conflict or incident. */
export interface Mark {
  /** Incidents only. */
  readonly owner?: Signed;
  /** Conflicts only. Both end when the severity rises above this one. */
  readonly acknowledged?: Signed & { readonly severity: Severity };
  readonly shelved?: Signed & { readonly severity: Severity; readonly until: Seconds };
  /** Oldest first. */
  readonly notes: readonly (Signed & { readonly text: string })[];
}

/** The maps that a desk holds, each with the type of its values. A trip's key is `DATE/ID`. */
export interface DeskMaps {
  readonly stations: DeskStation;
  /** By station: the stations that a section joins it to. */
  readonly junctions: readonly string[];
  /** By the two stations of a hop with a line break between them: the stations on its track, ends included. */
  readonly paths: readonly string[];
  readonly units: DeskUnit;
  /** By unit: its latest GPS fix or sensor passing. */
  readonly positions: { readonly at: Seconds; readonly position?: Position; readonly station?: string };
  readonly trips: DeskTrip;
  readonly appointments: DeskAppointment;
  readonly blockages: DeskBlockage;
  readonly defects: DeskDefect;
  readonly crewDuties: DeskCrewDuty;
  readonly conflicts: Conflict;
  /** By the id of a conflict, and of an incident. */
  readonly conflictMarks: Mark;
  readonly incidentMarks: Mark;
}

export interface DeskStatus extends Omit<Status, 'unchecked'> {
  readonly unchecked: readonly { readonly kind: string; readonly reason: Phrase }[];
  /** An IANA name or, where the network has none, an offset such as `+01:00`. */
  readonly timeZone: string;
}

/** What has changed since the frame before. One comes at least every second. */
export interface Frame {
  /** False while more must follow. Once it is true, all maps stand as they did after one commit. */
  readonly whole: boolean;
  readonly status: DeskStatus;
  /** Null deletes a key. */
  readonly changes: {
    readonly [Name in keyof DeskMaps]?: readonly (readonly [key: string, value: DeskMaps[Name] | null])[];
  };
}

/** How a conflict comes about. */
export interface Explanation {
  readonly language: Language;
  readonly message: string;
  /** The lines of a sum, of which the last is its result. Empty where the rule does no arithmetic. */
  readonly arithmetic: readonly { readonly label: string; readonly value: string }[];
  /** From the cause to the conflict. `trip` is a key. */
  readonly chain: readonly { readonly text: string; readonly trip?: string }[];
  /** What it rests on, newest first. Empty where that is the plan alone. */
  readonly reports: readonly { readonly text: string; readonly at: Seconds; readonly source?: string }[];
}

/** The answer to a what-if. */
export interface Trial extends Effect {
  /** The events to post. They apply together, and only while what they were tried on still holds. */
  readonly events: readonly Event[];
}

export interface Fix extends Pick<Trial, 'events' | 'opened' | 'updated' | 'closed'> {
  readonly summary: string;
  /** One sentence for each move. */
  readonly steps: readonly string[];
  /** How many of the conflicts that were asked about it leaves open. */
  readonly remaining: number;
  readonly cancelledKm: number;
  readonly emptyKm: number;
  /** What it adds to the trips' delay at their ends; negative where it saves some. */
  readonly delayMinutes: number;
}

export interface Fixes {
  /** Best first. */
  readonly fixes: readonly Fix[];
  /** Why there are none. */
  readonly reason?: string;
}
