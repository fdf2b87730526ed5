import type { DeskPiece } from '../../domain/desk/types.ts';
import { type Seconds, toIso } from '../../domain/time.ts';
import type { Picture } from '../state/live.ts';
import { departureFrom, forecast, planned } from './forecast.ts';
import { type Work, workOf } from './whereabouts.ts';

export type Move = { readonly date: string; readonly after: string } & (
  | { readonly type: 'duties.swapped'; readonly duties: readonly [string, string] }
  | { readonly type: 'duty.assigned'; readonly duty: string; readonly unit: string }
);

/** Whether some work is in the remainder of a duty, from a piece on. */
export function isRemainder(from: Work, { piece, plannedStart }: Work): boolean {
  return (
    piece.duty === from.piece.duty && piece.date === from.piece.date && plannedStart >= from.plannedStart
  );
}

/** The planned time of a piece's first departure that is still to come. What has run cannot be handed over. */
export function handoverOf({ trip, piece }: Work, now: Seconds): Seconds | undefined {
  for (let call = piece.from; call < piece.to; call++) {
    const moment = departureFrom(call);
    if (moment > trip.lastActual && forecast(trip, moment) >= now) return planned(trip, moment);
  }
}

/** The event that gives a duty's remainder to a unit: a swap if the unit still has work that day. */
export function moveOf(
  trips: Picture['trips'],
  { duty, date }: DeskPiece,
  from: Seconds,
  unit: string,
): Move {
  const after = toIso(from);
  const other = workOf(trips, unit).find(
    ({ trip, piece }) =>
      piece.date === date && piece.duty !== duty && planned(trip, departureFrom(piece.to - 1)) >= from,
  );
  return other
    ? { type: 'duties.swapped', date, after, duties: [duty, other.piece.duty] }
    : { type: 'duty.assigned', date, after, duty, unit };
}
