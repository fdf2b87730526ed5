import type { ReactNode } from 'react';
import { incidentOf } from '../../domain/desk/incidents.ts';
import { blockagePlace } from '../incidents/titles.ts';
import { useClock, useWords } from '../language.ts';
import { useMayAct } from '../session.ts';
import { send } from '../state/commands.ts';
import { useLive } from '../state/live.ts';
import { type Selection, usePreferences } from '../state/view.ts';
import { useHeld } from './held.ts';
import { Link } from './parts.tsx';
import { WORDS } from './words.ts';

/** A blockage, a defect or an absence that is in force. */
interface Report {
  readonly key: string;
  readonly title: string;
  readonly about: string;
  /** What it concerns. Its title leads to the first. */
  readonly subjects: readonly Selection[];
  readonly action: string;
  /** The event that ends it. */
  readonly ending: object;
}

export function useReports(): Report[] {
  const words = useWords(WORDS);
  const clock = useClock();
  const language = usePreferences((preferences) => preferences.language);
  const live = useLive();
  const lasts = ({ end = Infinity }: { end?: number }): boolean => end > live.now;
  const period = ({ start, end }: { start: number; end?: number }): string =>
    words.period(clock.time(start), end === undefined ? undefined : clock.time(end));
  const blockages = [...live.blockages]
    .filter(([, blockage]) => blockage.liftedAt === undefined && lasts(blockage))
    .map(
      ([id, blockage]): Report => ({
        key: `blockage/${id}`,
        title: blockage.text || words.blockage,
        about: `${blockagePlace(live, blockage, language)}, ${period(blockage)}`,
        subjects: [
          ...[blockage.from, ...blockage.stations].map((id): Selection => ({ kind: 'station', id })),
          { kind: 'incident', id: blockage.incident },
        ],
        action: words.lift,
        ending: { type: 'blockage.lifted', blockage: id },
      }),
    );
  const absences = [...live.crewDuties].flatMap(([key, { crewDuty, date, trips, absence }]): Report[] =>
    absence && lasts(absence)
      ? [
          {
            key: `crew/${key}`,
            title: words.absent(crewDuty),
            about: period(absence),
            subjects: [
              { kind: 'incident', id: incidentOf({ kind: 'crew', id: crewDuty }) },
              ...trips.map((id): Selection => ({ kind: 'trip', id })),
            ],
            action: words.available,
            ending: { type: 'crew.available', crewDuty, date },
          },
        ]
      : [],
  );
  const defects = Array.from(
    live.defects,
    ([id, { text, unit, effect, at, incident }]): Report => ({
      key: `defect/${id}`,
      title: text || words.defect,
      about: `${words.unit} ${unit}, ${words.effects[effect]}, ${clock.time(at)}`,
      subjects: [
        { kind: 'unit', id: unit },
        { kind: 'incident', id: incident },
      ],
      action: words.clear,
      ending: { type: 'defect.cleared', defect: id },
    }),
  );
  return [...blockages, ...absences, ...defects];
}

export function ReportList({ reports }: { reports: readonly Report[] }): ReactNode {
  const mayAct = useMayAct();
  const [shown, holding] = useHeld(reports);
  const inForce = new Set(reports.map(({ key }) => key));
  return (
    <ul className="reports-in-force" {...holding}>
      {shown.map(({ key, title, about, subjects, action, ending }) => (
        <li key={key}>
          <Link {...subjects[0]}>{inForce.has(key) ? title : <s>{title}</s>}</Link>
          <small>{about}</small>
          {mayAct && (
            <button
              type="button"
              disabled={!inForce.has(key)}
              onClick={() => send(`${action}: ${title}`, [ending])}
            >
              {action}
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

/** What is in force that concerns the selection, each with the button that ends it. */
export function Causes({ kind, id }: Selection): ReactNode {
  const reports = useReports().filter(({ subjects }) =>
    subjects.some((each) => each.kind === kind && each.id === id),
  );
  return (
    reports.length > 0 && (
      <section>
        <ReportList reports={reports} />
      </section>
    )
  );
}
