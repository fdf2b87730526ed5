import { type ReactNode, useRef } from 'react';
import type { Conflict } from '../../domain/conflict.ts';
import { incidentOf } from '../../domain/desk/incidents.ts';
import { dueOf, worstOf } from '../incidents/grouping.ts';
import { useIncidents } from '../incidents/incidents.ts';
import { TimeLeft } from '../incidents/lines.tsx';
import { isOfSource, placeOf, titlesOf } from '../incidents/titles.ts';
import { useKindName } from '../kinds.ts';
import { useClock, useWords } from '../language.ts';
import { History } from '../past/story.tsx';
import { SeverityMark } from '../severity.tsx';
import { tripKeys } from '../state/focus.ts';
import { useLive } from '../state/live.ts';
import { useIsPast } from '../state/past.ts';
import { usePreferences } from '../state/view.ts';
import { Causes } from './causes.tsx';
import { CheckedFixes } from './fixes.tsx';
import { Marks, Notes } from './marks.tsx';
import { Conflicts, Heading, Link } from './parts.tsx';
import { Kilometres, Stabling } from './stock.tsx';
import { Composition } from './train.tsx';
import { WORDS } from './words.ts';
import { Working } from './working.tsx';

const OF_COMPOSITION = [
  'cannot-couple',
  'coupling-not-possible',
  'not-cleared',
  'restricted-unit',
  'too-few-seats',
  'too-long',
  'wrong-end',
];

/** The value or, once it has gone, the last that there was. */
function useLast<Value>(value: Value | undefined): Value | undefined {
  const last = useRef(value);
  last.current = value ?? last.current;
  return last.current;
}

/** In the past it may as well be yet to open. */
function Gone(): ReactNode {
  const words = useWords(WORDS);
  return useIsPast() ? <p className="quiet">{words.notThen}</p> : <p className="good">✓ {words.gone}</p>;
}

function Urgency({ conflicts }: { conflicts: readonly Conflict[] }): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  const due = dueOf(conflicts[0]);
  return (
    <p>
      <SeverityMark severity={worstOf(conflicts)} named /> · {words.actBy} <b>{clock.time(due)}</b> ·{' '}
      <TimeLeft due={due} clock={clock} />
    </p>
  );
}

export function IncidentDetail({ id }: { id: string }): ReactNode {
  const words = useWords(WORDS);
  const isPast = useIsPast();
  const incident = useIncidents().find((each) => each.id === id);
  const title = useLast(incident)?.title ?? words.incident;
  return (
    <>
      <Heading kind={words.incident} title={title}>
        {incident ? <Urgency conflicts={incident.conflicts} /> : <Gone />}
        {incident && <Marks incident={id} title={title} conflicts={incident.conflicts} />}
      </Heading>
      <Causes kind="incident" id={id} />
      {incident && !isPast && <CheckedFixes of="incidents" id={id} conflicts={incident.conflicts} />}
      <Notes kind="incident" id={id} title={title} />
      <Conflicts />
    </>
  );
}

function Illustration({ conflict }: { conflict: Conflict }): ReactNode {
  const { kind, station, units } = conflict;
  if (kind === 'stabling-full') return <Stabling id={station} />;
  if (kind === 'service-overdue') return <Kilometres id={units[0]} />;
  return OF_COMPOSITION.includes(kind) && <Composition id={tripKeys(conflict)[0]} station={station} />;
}

export function ConflictDetail({ id }: { id: string }): ReactNode {
  const words = useWords(WORDS);
  const kindName = useKindName();
  const language = usePreferences((preferences) => preferences.language);
  const live = useLive();
  const isPast = useIsPast();
  const open = live.conflicts.get(id);
  const conflict = useLast(open);
  if (!conflict) {
    return (
      <>
        <Heading kind={words.conflict} title={isPast ? words.notThen : words.gone} />
        <History of="conflict" id={id} />
      </>
    );
  }
  const incident = incidentOf(conflict.cause);
  const title = `${kindName(conflict.kind)}, ${placeOf(live, conflict)}`;
  const parent = (
    <Link kind="incident" id={incident}>
      ‹ {titlesOf(live, language)(conflict)}
    </Link>
  );
  return (
    <>
      <Heading kind={parent} title={title}>
        {open ? <Urgency conflicts={[open]} /> : <Gone />}
        <p className="subjects">
          {[...new Set(tripKeys(conflict))].map((key) => (
            <span key={key}>
              {words.train} <Link kind="trip" id={key} />
            </span>
          ))}
          {conflict.units.map((unit) => (
            <span key={unit}>
              {words.unit} <Link kind="unit" id={unit} />
            </span>
          ))}
          {!isOfSource(conflict) && <Link kind="station" id={conflict.station} />}
        </p>
        {open && <Marks incident={incident} title={title} conflicts={[open]} />}
      </Heading>
      {open && (
        <Working conflict={open}>
          <Illustration conflict={open} />
          {!isPast && <CheckedFixes of="conflicts" id={id} conflicts={[open]} />}
        </Working>
      )}
      <Causes kind="incident" id={incident} />
      <Notes kind="conflict" id={id} title={title} />
      <History of="conflict" id={id} />
    </>
  );
}
