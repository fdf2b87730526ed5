import type { DeskPiece, DeskTrip } from '../../domain/desk/types.ts';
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

/** The cancelled stretches just before and after a piece, each as its first and last call. */
export function cancelledBeside({ cancelled = [] }: DeskTrip, piece: DeskPiece): [number, number][] {
  let [first, last] = [piece.from, piece.to];
  while (cancelled.includes(first - 1)) first--;
  while (cancelled.includes(last)) last++;
  const stretches: [number, number][] = [
    [first, piece.from],
    [piece.to, last],
  ];
  return stretches.filter(([from, to]) => from < to);
}

export function delayOf({ start, end, plannedStart, plannedEnd }: Work): Seconds {
  return Math.max(start - plannedStart, end - plannedEnd);
}
