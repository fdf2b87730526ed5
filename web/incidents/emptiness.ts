import type { Live } from '../state/live.ts';

export type Emptiness = 'lost' | 'catchingUp' | 'noData' | 'filtered' | 'noneChecked' | 'none';

/** Why the list has no rows. Only the last is an all-clear. */
export function emptinessOf({
  connection,
  status,
  trips,
  conflicts,
}: Pick<Live, 'connection' | 'status' | 'trips' | 'conflicts'>): Emptiness {
  if (connection === 'lost') return 'lost';
  if (conflicts.size > 0) return 'filtered';
  if (connection === 'loading' || !status?.ready || status.stale) return 'catchingUp';
  if (trips.size === 0) return 'noData';
  const partial = status.unchecked.length > 0 || status.feeds.some(({ error }) => error !== undefined);
  return partial ? 'noneChecked' : 'none';
}
