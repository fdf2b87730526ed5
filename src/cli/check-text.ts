import type { Report } from '../../domain/conflict.ts';
import { count, printable, table } from './terminal.ts';

/** A report as a controller would read it. */
export function formatReport({ now, conflicts, planFindings = [], unchecked, input }: Report): string {
  const severalDays =
    new Set([now, ...conflicts.map(({ dueAt }) => dueAt)].map((time) => time?.slice(0, 10))).size > 1;
  const rows = conflicts.map(({ dueAt, severity, kind, cause, overdue, message }) => [
    dueAt.slice(severalDays ? 5 : 11, 16).replace('T', ' '),
    severity,
    kind,
    `${cause.kind} ${cause.id ?? ''}`.trim().slice(0, 28),
    overdue ? `Overdue. ${message}` : message,
  ]);

  const gaps = Array.from(
    Map.groupBy(unchecked, ({ reason }) => reason),
    ([reason, rules]) => `  ${rules.map(({ kind }) => kind).join(', ')}: ${printable(reason)}\n`,
  );

  const overlaps = planFindings.slice(0, 5).map(({ message }) => `  ${printable(message)}\n`);
  const found = conflicts.length === 0 ? 'No conflicts' : count(conflicts.length, 'conflict');
  const events = `${count(input.applied, 'event')} applied, ${input.rejected} rejected, ${input.waiting} waiting`;
  return [
    rows.length > 0 ? `${table(['Due', 'Severity', 'Kind', 'Cause', 'What is wrong'], rows, true)}\n` : '',
    `${found}${now ? ` at ${now}` : ''}. ${events}.\n`,
    planFindings.length > 0
      ? `\nThe plan itself holds ${count(planFindings.length, 'overlap')} (--json lists all):\n${overlaps.join('')}`
      : '',
    gaps.length > 0 ? `\nNot checked, for lack of data:\n${gaps.join('')}` : '',
  ].join('');
}
