import type { DeskPiece, DeskTrip } from '../../domain/desk/types.ts';
import type { Seconds } from '../../domain/time.ts';
import type { Picture } from '../state/live.ts';
import { arrivalAt, departureFrom, forecast, progressOf } from './forecast.ts';
import { rowOf, tripsIn, unitRow } from './trip-index.ts';

/** A piece with its trip, and its ends by the forecast. */
export interface Work {
  /** The trip's key. */
  readonly key: string;
  readonly trip: DeskTrip;
  readonly piece: DeskPiece;
  readonly from: string;
  readonly to: string;
  readonly start: Seconds;
  readonly end: Seconds;
  readonly plannedStart: Seconds;
  readonly plannedEnd: Seconds;
}

/** All that a row of the duty chart runs, in the order of the plan. */
export function workOfRow(trips: Picture['trips'], row: string): Work[] {
  return [...tripsIn(trips, 'rows', [row])]
    .flatMap(([key, trip]) =>
      trip.pieces
        .filter((piece) => rowOf(piece) === row)
        .map((piece) => ({
          key,
          trip,
          piece,
          from: trip.stations[piece.from],
          to: trip.stations[piece.to],
          start: forecast(trip, departureFrom(piece.from)),
          end: forecast(trip, arrivalAt(piece.to)),
          plannedStart: trip.planned[departureFrom(piece.from)],
          plannedEnd: trip.planned[arrivalAt(piece.to)],
        })),
    )
    .sort((a, b) => a.plannedStart - b.plannedStart);
}

export function workOf(trips: Picture['trips'], unit: string): Work[] {
  return workOfRow(trips, unitRow(unit));
}

export interface Whereabouts {
  /** Where it stands, or the last call that it reached. Undefined where nothing tells. */
  readonly station?: string;
  /** The next call, while it is between two. */
  readonly towards?: string;
  /** What it is running, also while that calls at a station. */
  readonly running?: Work;
  /** Since when it stands, where that is known. */
  readonly since?: Seconds;
  readonly next?: Work;
}

/** Where a unit is at a time, by the forecast and by where it was last said to be. */
export function whereabouts(
  { trips, units }: Pick<Picture, 'trips' | 'units'>,
  unit: string,
  time: Seconds,
): Whereabouts {
  const work = workOf(trips, unit);
  const next = work.find(({ start }) => start > time);
  const last = work.findLast(({ start }) => start <= time);
  const progress = last && time < last.end && progressOf(last.trip, time);
  if (progress) {
    const [station, towards] = last.trip.stations.slice(progress.call);
    return { station, towards: progress.share > 0 ? towards : undefined, running: last, next };
  }
  const restart = units.get(unit)?.restart;
  if (restart && restart.time <= time && (!last || restart.time >= last.end)) {
    return { station: restart.station, since: restart.time, next };
  }
  return last
    ? { station: last.to, since: last.end, next }
    : { station: restart?.station ?? next?.from, next };
}
