import type { ReactNode } from 'react';
import type { Signed } from '../../domain/desk/types.ts';
import { dueOf, groupIncidents, type Incident, isAcknowledged, shelvedUntil } from '../incidents/grouping.ts';
import { titlesOf } from '../incidents/titles.ts';
import { useWords } from '../language.ts';
import { SeverityMark } from '../severity.tsx';
import type { Live } from '../state/live.ts';
import { usePreferences } from '../state/view.ts';
import { ConflictLine } from '../what-if/conflict-line.tsx';
import { type Row, SheetTable, useWhen } from './sheet.tsx';
import { WORDS } from './words.ts';

/** The open incidents and the shelf, with all that controllers have done about them. */
export function MarkTables({ live }: { live: Live }): ReactNode {
  const { conflicts, conflictMarks, incidentMarks, now } = live;
  const words = useWords(WORDS);
  const when = useWhen(now);
  const language = usePreferences((preferences) => preferences.language);
  const incidents = groupIncidents(conflicts.values(), titlesOf(live, language));
  const nameOf = (signed?: Signed): string => signed?.by ?? words.unsigned;

  /** A note that was put on many conflicts at once is listed once. */
  function notesOf({ id, conflicts }: Incident): ReactNode {
    const marks = [incidentMarks.get(id), ...conflicts.map((conflict) => conflictMarks.get(conflict.id))];
    const notes = marks.flatMap((mark) => mark?.notes ?? []).sort((a, b) => a.at - b.at);
    return [...new Map(notes.map((note) => [JSON.stringify(note), note]))].map(([key, note]) => (
      <p key={key}>
        <small>
          {when(note.at)} {nameOf(note)}
        </small>{' '}
        {note.text}
      </p>
    ));
  }

  const open = incidents.map((incident): Row => {
    const { id, due, severity, title, conflicts } = incident;
    const owner = incidentMarks.get(id)?.owner;
    const seen = conflicts.filter((conflict) => isAcknowledged(conflict, conflictMarks));
    const names = new Set(seen.map(({ id }) => nameOf(conflictMarks.get(id)?.acknowledged)));
    return [
      id,
      when(due),
      <div key="title">
        <SeverityMark severity={severity} /> <b>{title}</b>
        <p className="sheet-first">
          <ConflictLine conflict={conflicts[0]} /> {conflicts.length > 1 && `+${conflicts.length - 1}`}
        </p>
      </div>,
      owner ? `${nameOf(owner)}, ${words.since(when(owner.at))}` : words.nobody,
      [words.of(seen.length, conflicts.length), ...names].join(', '),
      notesOf(incident),
    ];
  });

  const shelved = incidents
    .flatMap((incident) => incident.conflicts)
    .flatMap((conflict): Row[] => {
      const until = shelvedUntil(conflict, conflictMarks, now);
      if (until === undefined) return [];
      const what = (
        <>
          <SeverityMark severity={conflict.severity} /> <ConflictLine conflict={conflict} />
        </>
      );
      const by = nameOf(conflictMarks.get(conflict.id)?.shelved);
      return [[conflict.id, when(dueOf(conflict)), what, when(until), by]];
    });

  return (
    <>
      <SheetTable headings={words.incidents} rows={open} />
      <SheetTable headings={words.shelved} rows={shelved} />
    </>
  );
}
