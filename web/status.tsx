import type { ReactNode } from 'react';
import type { Status } from '../domain/api.ts';
import type { Conflict, Severity } from '../domain/conflict.ts';
import { SeverityMark } from './conflict-table.tsx';

interface Props {
  readonly connected: boolean;
  readonly status: Status | undefined;
}

const SEVERITIES: readonly Severity[] = ['critical', 'major', 'minor'];

function age(seconds: number): string {
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

export function StatusBar({
  connected,
  status,
  conflicts,
  children,
}: Props & { conflicts: readonly Conflict[]; children: ReactNode }): ReactNode {
  return (
    <header>
      <h1>Omloop</h1>
      {status?.simulated && <span className="badge">Simulated day</span>}
      {status?.now && (
        <time className="clock" dateTime={status.now}>
          {status.now.slice(11, 19)} <small>{status.now.slice(0, 10)}</small>
        </time>
      )}
      {SEVERITIES.map((severity) => (
        <span key={severity}>
          <SeverityMark severity={severity} />{' '}
          <b>{conflicts.filter((each) => each.severity === severity).length}</b>
        </span>
      ))}
      <span className="feeds">
        {status?.feeds.map(
          (feed) => feed.age !== null && <span key={feed.name}>{`${feed.name}: ${age(feed.age)} ago`}</span>,
        )}
        <b>{connected && status ? 'Live' : 'Not connected'}</b>
      </span>
      {children}
    </header>
  );
}

/** Every reason for which the list may not be the whole truth. */
export function Caveats({ connected, status }: Props): ReactNode {
  if (!connected || !status) {
    return (
      <p className="warning" role="alert">
        Not connected to the service. What is shown may be out of date.
      </p>
    );
  }
  const { reasons, feeds, input, unchecked } = status;
  const warnings = [
    ...reasons.map((reason) => `The list may be incomplete: ${reason}.`),
    ...feeds.flatMap(({ name, error }) => (error ? `Feed ${name}: ${error}.` : [])),
    ...(input.waiting > 0 ? [`Events that wait for their trip, duty or plan: ${input.waiting}.`] : []),
  ];
  return (
    <>
      {warnings.map((warning) => (
        <p className="warning" role="status" key={warning}>
          {warning}
        </p>
      ))}
      {unchecked.length > 0 && (
        <details>
          <summary>Not fully checked: {unchecked.map(({ kind }) => kind).join(', ')}</summary>
          <ul>
            {unchecked.map(({ kind, reason }) => (
              <li key={kind}>
                <b>{kind}</b> {reason}
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
