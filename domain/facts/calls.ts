import { Refusal } from '../refusal.ts';
import type { Seconds } from '../time.ts';
import { keyMaker } from './keys.ts';
import type { CallReference, Trip, Visit } from './types.ts';

/** The key of a trip or a duty. */
export const datedKey: (date: string, id: string) => string = keyMaker('/', { firsts: 6, seconds: 300_000 });

/** The moment of a call's arrival. */
export const arrivalAt = (call: number): number => 2 * call;

/** The moment of a call's departure. */
export const departureFrom = (call: number): number => 2 * call + 1;

export function plannedTimes(trip: Trip): readonly Seconds[] {
  const { retimings } = trip;
  return retimings ? retimings[retimings.length - 1].times : trip.times;
}

/** The index of a call after `after`, or -1. */
export function findCall({ stations }: Trip, reference: CallReference, after = -1): number {
  if (typeof reference === 'string') return stations.indexOf(reference, after + 1);
  if (typeof reference === 'number') return reference > after && reference < stations.length ? reference : -1;
  let call = stations.indexOf(reference.station);
  for (let visit = 0; visit < reference.visit && call >= 0; visit++) {
    call = stations.indexOf(reference.station, call + 1);
  }
  return call > after ? call : -1;
}

export function visitOf({ stations }: Trip, call: number): Visit {
  const station = stations[call];
  return { station, visit: stations.slice(0, call).filter((earlier) => earlier === station).length };
}

export function requireCall(trip: Trip, field: string, reference: number | string, after = -1): number {
  const call = findCall(trip, reference, after);
  if (call >= 0) return call;
  const what = typeof reference === 'number' ? `call ${reference}` : `call at ${reference}`;
  const where = after >= 0 ? ` after ${trip.stations[after]}` : '';
  const hint =
    typeof reference === 'number'
      ? `; its calls count from 0 to ${trip.stations.length - 1}, and a station id must be text`
      : '';
  throw new Refusal(`${field}: trip ${trip.trip} of ${trip.date} has no ${what}${where}${hint}`);
}

export interface Range {
  readonly from: number;
  readonly to: number;
}

/** The calls that `from` and `to` name, if the trip has a hop between them. */
export function findRange(trip: Trip, from: CallReference = 0, to?: CallReference): Range | undefined {
  const first = findCall(trip, from);
  const last = findCall(trip, to ?? trip.stations.length - 1, first);
  return first >= 0 && last >= 0 ? { from: first, to: last } : undefined;
}

export function requireRange(
  trip: Trip,
  range: { from?: number | string | null; to?: number | string | null },
  prefix = '',
): Range {
  const from = requireCall(trip, `${prefix}from`, range.from ?? 0);
  const last = trip.stations.length - 1;
  if (from === last) throw new Refusal(`${prefix}from: trip ${trip.trip} of ${trip.date} ends there`);
  return { from, to: requireCall(trip, `${prefix}to`, range.to ?? last, from) };
}
