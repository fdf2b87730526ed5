import { toIso } from '../../domain/time.ts';
import type { Picture } from '../state/live.ts';
import { departureFrom, planned } from './forecast.ts';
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

/** The event that gives a duty's remainder to a unit: a swap if the unit still has work that day. */
export function moveOf(
  trips: Picture['trips'],
  { piece: { duty, date }, plannedStart }: Work,
  unit: string,
): Move {
  const after = toIso(plannedStart);
  const other = workOf(trips, unit).find(
    ({ trip, piece }) =>
      piece.date === date &&
      piece.duty !== duty &&
      planned(trip, departureFrom(piece.to - 1)) >= plannedStart,
  );
  return other
    ? { type: 'duties.swapped', date, after, duties: [duty, other.piece.duty] }
    : { type: 'duty.assigned', date, after, duty, unit };
}
