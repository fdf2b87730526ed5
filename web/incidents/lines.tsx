import type { ReactNode } from 'react';
import type { Conflict } from '../../domain/conflict.ts';
import { useKindName } from '../kinds.ts';
import { type Clock, useWords } from '../language.ts';
import { SeverityMark } from '../severity.tsx';
import { useLive } from '../state/live.ts';
import { dueOf, isAcknowledged, shelvedUntil, worstOf } from './grouping.ts';
import type { IncidentRow } from './rows.ts';
import { placeOf, trainNumber } from './titles.ts';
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
      <span className="lines closed">
        <span>
          <span className="name">{title}</span>
          <Closed />
        </span>
      </span>
    );
  }
  const [first] = open;
  const owner = live.incidentMarks.get(id)?.owner;
  const unseen = open.filter((conflict) => !isAcknowledged(conflict, live.conflictMarks)).length;
  const until = shelvedUntil(first, live.conflictMarks, live.now);
  const progress = unseen > 0 ? words.unacknowledged(unseen) : words.acknowledged;
  return (
    <span className={unseen > 0 && until === undefined ? 'lines unseen' : 'lines'}>
      <SeverityMark severity={worstOf(open)} />
      <span>
        <span className="name" title={title}>
          {title}
        </span>
      </span>
      <span>
        <small>
          {clock.time(dueOf(first))} {kindName(first.kind)} · {placeOf(live, first)}
        </small>
        <TimeLeft due={dueOf(first)} clock={clock} />
      </span>
      <span>
        <small>
          {words.conflicts(open.length)} ·{' '}
          {until === undefined ? progress : words.shelvedUntil(clock.time(until))}
        </small>
        {owner && <small className="owner">{owner.by ?? words.taken}</small>}
      </span>
    </span>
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
  const { kind, severity, date, trips, units, overdue } = conflict;
  const seen = isAcknowledged(conflict, live.conflictMarks);
  const until = shelvedUntil(conflict, live.conflictMarks, live.now);
  const about = [
    overdue && words.overdue,
    until !== undefined && words.shelvedUntil(clock.time(until)),
    trips.map((trip) => trainNumber(live, date, trip)).join(kind.endsWith('-clash') ? ' × ' : ' → '),
    placeOf(live, conflict),
    units.length > 0 && `${words.unit} ${units.join(trips.length > 0 ? ' + ' : ', ')}`,
  ];
  return (
    <span className={`lines ${closed ? 'closed' : seen ? '' : 'unseen'}`}>
      <SeverityMark severity={severity} />
      <span>
        <span className="name">
          {kindName(kind)}{' '}
          {seen && (
            <span className="good" role="img" aria-label={words.acknowledged} title={words.acknowledged}>
              ✓
            </span>
          )}
        </span>
        {closed ? <Closed /> : <TimeLeft due={dueOf(conflict)} clock={clock} />}
      </span>
      <span>
        <small>{about.filter(Boolean).join(' · ')}</small>
        <small>{clock.time(dueOf(conflict))}</small>
      </span>
    </span>
  );
}
