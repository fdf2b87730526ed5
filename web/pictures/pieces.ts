import type { DeskPiece } from '../../domain/desk/types.ts';
import type { Seconds } from '../../domain/time.ts';
import { arrivalAt, departureFrom, forecast } from './forecast.ts';
import type { Work } from './whereabouts.ts';

/** The other pieces that share hops with one, and from when to when. */
export function couplingsOf({ trip, piece }: Work): { other: DeskPiece; start: Seconds; end: Seconds }[] {
  return trip.pieces.flatMap((other) => {
    const [from, to] = [Math.max(piece.from, other.from), Math.min(piece.to, other.to)];
    if (other === piece || from >= to) return [];
    return { other, start: forecast(trip, departureFrom(from)), end: forecast(trip, arrivalAt(to)) };
  });
}

export function delayOf({ start, end, plannedStart, plannedEnd }: Work): Seconds {
  return Math.max(start - plannedStart, end - plannedEnd);
}
