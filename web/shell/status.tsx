import { type ReactNode, useMemo } from 'react';
import type { Health } from '../../domain/api.ts';
import { SEVERITIES } from '../../domain/conflict.ts';
import { useClock, useWords } from '../language.ts';
import { SeverityMark } from '../severity.tsx';
import { useLive, usePresent } from '../state/live.ts';
import { pastUrl, useIsPast, usePast } from '../state/past.ts';
import { Findings, Unchecked } from './coverage.tsx';
import { Nodes } from './nodes.tsx';
import { WORDS } from './words.ts';

const OLD_FEED_SECONDS = 120;

/** Only while there is a live or past picture with trips in it: zeros would read as an all-clear. */
export function Counts(): ReactNode {
  const conflicts = useLive((live) => live.conflicts);
  const isReplaying = usePast(({ at, answered }) => at !== answered);
  const known =
    useLive((live) => ['live', 'past'].includes(live.connection) && live.trips.size > 0) && !isReplaying;
  const all = useMemo(() => [...conflicts.values()], [conflicts]);
  return (
    <p className="counts">
      {SEVERITIES.map((severity) => (
        <span key={severity}>
          <SeverityMark severity={severity} named />{' '}
          <b>{known ? all.filter((conflict) => conflict.severity === severity).length : '?'}</b>
        </span>
      ))}
    </p>
  );
}

export function NetworkClock(): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  // Until the first picture of the past has come, the time is that of the present.
  const now = useLive((live) =>
    live.connection === 'past' && live.past === undefined ? 0 : Math.floor(live.now),
  );
  const connection = useLive((live) => live.connection);
  const simulated = useLive((live) => live.status?.simulated);
  return (
    <p className="network-clock">
      {simulated && <span className="badge">{words.simulated}</span>}
      <b className={`connection ${connection}`}>{words.connection[connection]}</b>
      {now > 0 && (
        <>
          <time dateTime={new Date(now * 1000).toISOString()}>
            {clock.time(now)}
            <span className="quiet">:{String(now % 60).padStart(2, '0')}</span>
          </time>
          <small>
            {clock.day(now)}
            <br />
            {clock.timeZone}
          </small>
        </>
      )}
    </p>
  );
}

/** A member that is ready can be stale only for want of a leader. */
function staleCause({ members, ready }: Health): 'store' | 'behind' | 'leaderless' {
  if (!members) return 'store';
  return ready ? 'leaderless' : 'behind';
}

/** Every reason for which the whole desk may be behind. */
export function Alarms(): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  const { connection, status, now } = usePresent();
  const isPast = useIsPast();
  const alarms =
    connection === 'lost'
      ? [isPast ? words.lostInPast : `${words.lost} ${now > 0 ? words.asOf(clock.time(now)) : ''}`]
      : [
          ...(status?.stale ? [words.stale[staleCause(status)]] : []),
          ...(status?.reasons.map((reason) => `${words.incomplete}: ${reason}.`) ?? []),
        ];
  return alarms.map((alarm) => (
    <p key={alarm} className={connection === 'lost' ? 'alarm lost' : 'alarm'} role="alert">
      {alarm}
    </p>
  ));
}

function Figure({ name, wrong, children }: { name: string; wrong: boolean; children: ReactNode }): ReactNode {
  return (
    <span className={wrong ? 'figure wrong' : 'figure'}>
      {name}: <b>{children}</b>
    </span>
  );
}

function Feeds({ lag, ready, feeds, outlets }: Health): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  return (
    <>
      <Figure name={words.lag} wrong={lag === null || (lag > 0 && !ready)}>
        {lag ?? words.unknown}
      </Figure>
      {feeds.length === 0 && <span className="figure">{words.noFeeds}</span>}
      {feeds.map(({ name, age, error, unmatched }) => (
        <Figure key={name} name={name} wrong={error !== undefined || age === null || age > OLD_FEED_SECONDS}>
          {[
            age === null ? words.noData : words.ago(clock.duration(age)),
            unmatched && words.unmatched(unmatched),
            error,
          ]
            .filter(Boolean)
            .join(', ')}
        </Figure>
      ))}
      {outlets?.map(({ name, lag, error }) => (
        <Figure key={name} name={name} wrong={error !== undefined}>
          {[words.toWrite(lag), error].filter(Boolean).join(', ')}
        </Figure>
      ))}
    </>
  );
}

/** What the conflicts rest on, and what was not looked at. The health of feeds and nodes is known only of now. */
export function Sources(): ReactNode {
  const words = useWords(WORDS);
  const past = useLive((live) => live.past);
  const status = useLive(({ connection, status }) =>
    connection === 'live' || (connection === 'past' && past !== undefined) ? status : undefined,
  );
  if (!status) return `${words.status}: ${words.unknown}`;
  const { input, unchecked } = status;
  const csv = 'api/conflicts?format=csv';
  return (
    <>
      {past === undefined && <Feeds {...status} />}
      <Figure name={words.rejected} wrong={input.rejected > 0}>
        {input.rejected}
      </Figure>
      <Figure name={words.waiting} wrong={input.waiting > 0}>
        {input.waiting}
      </Figure>
      <Findings />
      <Nodes node={status.node} role={status.role} members={status.members} />
      <a className="figure" href={past === undefined ? csv : pastUrl(csv, past)} download="conflicts.csv">
        {words.export}
      </a>
      <Unchecked unchecked={unchecked} />
    </>
  );
}
