import type { ReactNode } from 'react';
import type { Conflict } from '../../domain/conflict.ts';
import { stationName, trainNumber } from '../incidents/titles.ts';
import { useKindName } from '../kinds.ts';
import { useLive } from '../state/live.ts';

/** A conflict in one line of the desk's language: what, which trains, and where. */
export function ConflictLine({
  conflict: { kind, date, trips, station },
}: {
  conflict: Conflict;
}): ReactNode {
  const kindName = useKindName();
  const about = useLive((live) =>
    [trips.map((trip) => trainNumber(live, date, trip)).join(' → '), stationName(live, station)]
      .filter(Boolean)
      .join(' · '),
  );
  return (
    <span>
      {kindName(kind)} <span className="quiet conflict-about">{about}</span>
    </span>
  );
}
