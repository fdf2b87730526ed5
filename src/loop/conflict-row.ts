import type { ConflictChange } from '../../domain/conflict.ts';
import { toSeconds } from '../../domain/time.ts';
import type { ConflictRow } from '../../mapstore/store.ts';

export function conflictRow(change: ConflictChange): ConflictRow {
  const { conflict } = change;
  return {
    id: conflict.id,
    kind: conflict.kind,
    severity: conflict.severity,
    serviceDate: conflict.date,
    dueAt: toSeconds(conflict.dueAt),
    station: conflict.station,
    trips: conflict.trips,
    duties: conflict.duties,
    units: conflict.units,
    shortfall: conflict.shortfall,
    causeKind: conflict.cause.kind,
    causeId: conflict.cause.id,
    message: conflict.message,
    reason: change.change === 'closed' ? change.reason : undefined,
  };
}
