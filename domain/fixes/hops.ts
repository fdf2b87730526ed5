import type { Forecast, Piece, Run } from '../derived/types.ts';
import { arrivalAt, departureFrom } from '../facts/calls.ts';
import { awaitsActual } from '../overdue.ts';
import type { Railway } from '../railway.ts';
import { type Seconds, toSeconds } from '../time.ts';
import type { Present } from './move.ts';

/** A running hop, as one unit works it. */
export interface Hop {
  readonly piece: Piece;
  readonly run: Run;
  readonly call: number;
  readonly from: string;
  readonly to: string;
  /** As planned. */
  readonly departure: Seconds;
  readonly arrival: Seconds;
  /** As forecast. */
  readonly leaves: Seconds;
  readonly arrives: Seconds;
}

/** The conflicts that a train cannot run through. */
const STOPPING: ReadonlySet<string> = new Set(['blocked-route', 'unfit-unit', 'location-break']);

export const forecastFor = ({ forecasts }: Railway, run: Run): Forecast => forecasts.get(run.key) as Forecast;

export function hopOf(railway: Railway, piece: Piece, call = piece.from): Hop {
  const run = railway.runs.get(piece.tripKey) as Run;
  const { times } = forecastFor(railway, run);
  const [out, into] = [departureFrom(call), arrivalAt(call + 1)];
  return {
    piece,
    run,
    call,
    from: run.trip.stations[call],
    to: run.trip.stations[call + 1],
    departure: run.planned[out],
    arrival: run.planned[into],
    leaves: times[out],
    arrives: times[into],
  };
}

export function hopsOf(railway: Railway, rotation: string): Hop[] {
  return (railway.rotations.get(rotation)?.pieces ?? []).flatMap((piece) =>
    Array.from({ length: piece.to - piece.from }, (_, hop) => hopOf(railway, piece, piece.from + hop)),
  );
}

export const piecesOn = (run: Run, call: number): readonly Piece[] => run.formations[call]?.pieces ?? [];

export const stopsAt = ({ trip }: Run, call: number): boolean => !trip.passes?.includes(call);

/** Whether a unit is to meet, before a planned time, something that it cannot run through. */
export function isStopped({ railway, open }: Present, rotation: string, before: Seconds): boolean {
  return (railway.rotations.get(rotation)?.pieces ?? []).some(
    ({ departure, tripKey, duty }) =>
      departure < before &&
      open
        .find('subject', tripKey)
        .some(
          ({ conflict: { kind, duties, dueAt } }) =>
            STOPPING.has(kind) && duties.includes(duty) && toSeconds(dueAt) < before,
        ),
  );
}

/** A train has left once an actual or the clock says so. The clock does not move one that is stuck and silent. */
export function hasLeft(present: Present, { run, call }: Pick<Hop, 'run' | 'call'>): boolean {
  const { railway, now } = present;
  const { times, lastActual } = forecastFor(railway, run);
  const moment = departureFrom(call);
  if (lastActual >= moment) return true;
  if (times[moment] >= now) return false;
  const pieces = piecesOn(run, call);
  return !(
    pieces.some(({ rotation }) => isStopped(present, rotation, run.planned[moment] + 1)) &&
    awaitsActual(railway, run.key, { moment, pieces })
  );
}
