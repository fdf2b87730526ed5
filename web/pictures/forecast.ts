import type { DeskTrip } from '../../domain/desk/types.ts';
import type { Seconds } from '../../domain/time.ts';

/** The time of a trip's moment, by the plan or by the forecast. */
export type Timing = (trip: DeskTrip, moment: number) => Seconds;

export const planned: Timing = (trip, moment) => trip.planned[moment];
export const forecast: Timing = (trip, moment) => trip.planned[moment] + (trip.delays?.[moment] ?? 0);

export const arrivalAt = (call: number): number => 2 * call;
export const departureFrom = (call: number): number => 2 * call + 1;

/** From the first departure to the last arrival, by plan and forecast together. */
export function extentOf(trip: DeskTrip): [Seconds, Seconds] {
  const [first, last] = [departureFrom(0), arrivalAt(trip.stations.length - 1)];
  return [
    Math.min(planned(trip, first), forecast(trip, first)),
    Math.max(planned(trip, last), forecast(trip, last)),
  ];
}

export interface Progress {
  /** The last call that the train has reached. */
  readonly call: number;
  /** The share of the next hop's running time that has passed; 0 while it stands. */
  readonly share: number;
}

/** How far a train is at a time. Undefined before and after its run, and where it is cancelled. */
export function progressOf(trip: DeskTrip, time: Seconds): Progress | undefined {
  if (time < forecast(trip, departureFrom(0))) return;
  for (let call = 0; call < trip.stations.length - 1; call++) {
    const arrival = forecast(trip, arrivalAt(call + 1));
    if (time >= arrival) continue;
    const departure = forecast(trip, departureFrom(call));
    if (trip.cancelled?.includes(call)) return;
    if (time >= departure) return { call, share: (time - departure) / (arrival - departure) };
    return trip.cancelled?.includes(call - 1) ? undefined : { call, share: 0 };
  }
}

/** From this delay on, the pictures show a train as late. */
export const LATE_SECONDS = 180;
