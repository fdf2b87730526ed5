import type { ReactNode } from 'react';
import type { Conflict } from '../../domain/conflict.ts';
import { useKindName } from '../kinds.ts';
import { type Clock, useWords } from '../language.ts';
import { SeverityMark } from '../severity.tsx';
import { useLive } from '../state/live.ts';
import { dueOf, isAcknowledged, shelvedUntil, worstOf } from './grouping.ts';
import type { IncidentRow } from './rows.ts';
import { stationName, trainNumber } from './titles.ts';
import { WORDS } from './words.ts';

const URGENT_SECONDS = 600;

/** The clock is handed in, because making one for each row that scrolls by is slow. */
interface Timed {
  readonly clock: Clock;
}

export function TimeLeft({ due, clock }: Timed & { due: number }): ReactNode {
  const words = useWords(WORDS);
  const left = useLive(({ now }) => due - now);
  return (
    <span className={left < URGENT_SECONDS ? 'time-left urgent' : 'time-left'}>
      {(left < 0 ? words.ago : words.left)(clock.duration(left))}
    </span>
  );
}

function Closed(): ReactNode {
  return <span className="time-left good">✓ {useWords(WORDS).closed}</span>;
}

export function IncidentLines({ row, clock }: Timed & { row: IncidentRow }): ReactNode {
  const words = useWords(WORDS);
  const kindName = useKindName();
  const live = useLive();
  const { id, title, open } = row;
  if (open.length === 0) {
    return (
      <div className="lines closed">
        <span />
        <span className="name">{title}</span>
        <Closed />
      </div>
    );
  }
  const [first] = open;
  const owner = live.incidentMarks.get(id)?.owner;
  const unseen = open.filter((conflict) => !isAcknowledged(conflict, live.conflictMarks)).length;
  const until = shelvedUntil(first, live.conflictMarks, live.now);
  const progress = unseen > 0 ? words.unacknowledged(unseen) : words.acknowledged;
  return (
    <div className={unseen > 0 && until === undefined ? 'lines unseen' : 'lines'}>
      <SeverityMark severity={worstOf(open)} />
      <span className="name" title={title}>
        {title}
      </span>
      <TimeLeft due={dueOf(first)} clock={clock} />
      <small className="about">
        {kindName(first.kind)} · {stationName(live, first.station)}
      </small>
      <small className="aside">{clock.time(dueOf(first))}</small>
      <small className="about tally">
        <span>
          {words.conflicts(open.length)} ·{' '}
          {until === undefined ? progress : words.shelvedUntil(clock.time(until))}
        </span>
        {owner && <span className="owner">{owner.by ?? '?'}</span>}
      </small>
    </div>
  );
}

export function ConflictLines({
  conflict,
  closed,
  clock,
}: Timed & { conflict: Conflict; closed?: boolean }): ReactNode {
  const words = useWords(WORDS);
  const kindName = useKindName();
  const live = useLive();
  const { kind, severity, date, trips, units, station, overdue } = conflict;
  const seen = isAcknowledged(conflict, live.conflictMarks);
  const until = shelvedUntil(conflict, live.conflictMarks, live.now);
  const about = [
    trips.map((trip) => trainNumber(live, date, trip)).join(' → '),
    stationName(live, station),
    units.length > 0 && `${words.unit} ${units.join(' + ')}`,
  ];
  const state = [
    overdue && words.overdue,
    until === undefined ? seen && words.acknowledged : words.shelvedUntil(clock.time(until)),
  ];
  return (
    <span className={`lines ${closed ? 'closed' : seen ? '' : 'unseen'}`}>
      <SeverityMark severity={severity} />
      <span className="name">
        {kindName(kind)} <small>{state.filter(Boolean).join(', ')}</small>
      </span>
      {closed ? <Closed /> : <TimeLeft due={dueOf(conflict)} clock={clock} />}
      <small className="about">{about.filter(Boolean).join(' · ')}</small>
      <small className="aside">{clock.time(dueOf(conflict))}</small>
    </span>
  );
}
