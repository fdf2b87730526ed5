import type { Seconds } from './time.ts';

/** A trip as it was planned, before any retiming. */
export interface PlannedTrip {
  readonly trip: string;
  readonly date: string;
  readonly stations: readonly string[];
  /** Arrival at call 0, departure from call 0, arrival at call 1, and so on. */
  readonly times: readonly Seconds[];
}

/** What a feed reader may ask about the trips that the engine knows. */
export interface Timetable {
  /** The trip on every service day on which it is known. */
  instances(trip: string): readonly PlannedTrip[];
  /** The platform to which a call has been moved, if it has. */
  changedPlatform(trip: PlannedTrip, call: number): string | undefined;
  /** The trips that were in a source's latest `trip.updated` events, and have not left its feed. */
  updatedBy(source: string): readonly PlannedTrip[];
}
