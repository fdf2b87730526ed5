import type { Conflict } from '../domain/conflict.ts';
import { asId, asText, csvOf } from './csv.ts';

const FIELDS =
  'id kind severity date dueAt station trips duties units shortfall overdue causeKind cause message'.split(
    ' ',
  );

export function conflictsCsv(conflicts: readonly Conflict[]): string {
  const rows = conflicts.map((conflict) => [
    asId(conflict.id),
    conflict.kind,
    conflict.severity,
    conflict.date,
    conflict.dueAt,
    asId(conflict.station),
    ...[conflict.trips, conflict.duties, conflict.units].map((ids) => asId(ids.join(' | '))),
    conflict.shortfall,
    conflict.overdue ? 'yes' : 'no',
    asText(conflict.cause.kind),
    asId(conflict.cause.id ?? ''),
    asText(conflict.message),
  ]);
  return csvOf(FIELDS, rows);
}
