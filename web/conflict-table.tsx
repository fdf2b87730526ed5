import { memo, type ReactNode } from 'react';
import type { Conflict, Severity } from '../domain/conflict.ts';

const SHAPES: Record<Severity, string> = { critical: '■', major: '▲', minor: '●' };

export function SeverityMark({ severity }: { severity: Severity }): ReactNode {
  return (
    <span className={severity}>
      <span aria-hidden="true">{SHAPES[severity]}</span> {severity}
    </span>
  );
}

const Row = memo(function Row({ conflict, today }: { conflict: Conflict; today?: string }): ReactNode {
  const { dueAt, severity, kind, overdue, message, cause } = conflict;
  return (
    <tr>
      <td>
        <time dateTime={dueAt}>{dueAt.slice(11, 16)}</time>
        {today && !dueAt.startsWith(today) && <small>{dueAt.slice(0, 10)}</small>}
      </td>
      <td>
        <SeverityMark severity={severity} />
      </td>
      <td>{kind}</td>
      <td>
        {overdue && <span className="badge">Overdue</span>} {message}
      </td>
      <td className="cause">
        {cause.kind} {cause.id}
      </td>
    </tr>
  );
});

export function ConflictTable({
  conflicts,
  today,
}: {
  conflicts: readonly Conflict[];
  today?: string;
}): ReactNode {
  return (
    <table aria-label="Open conflicts">
      <thead>
        <tr>
          <th className="due">Due</th>
          <th className="severity">Severity</th>
          <th className="kind">Kind</th>
          <th>What is wrong</th>
          <th className="cause">Cause</th>
        </tr>
      </thead>
      <tbody>
        {conflicts.map((conflict) => (
          <Row key={conflict.id} conflict={conflict} today={today} />
        ))}
      </tbody>
    </table>
  );
}
