import type { ConflictChange } from '../../domain/conflict.ts';
import { toSeconds } from '../../domain/time.ts';
import type { ConflictRow } from '../../mapstore/store.ts';

export function conflictRow(change: ConflictChange): ConflictRow {
  const { date, dueAt, cause, ...same } = change.conflict;
  return {
    ...same,
    serviceDate: date,
    dueAt: toSeconds(dueAt),
    causeKind: cause.kind,
    causeId: cause.id,
    reason: change.change === 'closed' ? change.reason : undefined,
  };
}
