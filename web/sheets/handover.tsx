import type { ReactNode } from 'react';
import { blockagePlace } from '../incidents/titles.ts';
import { kindName } from '../kinds.ts';
import { useClock, useWords } from '../language.ts';
import { WORDS as REPORT_WORDS } from '../reports/words.ts';
import { usePreferences } from '../state/view.ts';
import { MarkTables } from './marks.tsx';
import { type Row, Sheet, SheetTable, useSnapshot, useWhen } from './sheet.tsx';
import { WORDS } from './words.ts';

/** All that the next shift must know. */
export function Handover(): ReactNode {
  const live = useSnapshot();
  const { now, status } = live;
  const words = useWords(WORDS);
  const { effects } = useWords(REPORT_WORDS);
  const language = usePreferences((preferences) => preferences.language);
  const clock = useClock();
  const when = useWhen(now);
  const period = ({ start, end }: { start: number; end?: number }): string[] => [
    when(start),
    end === undefined ? words.open : when(end),
  ];

  const defects = [...live.defects]
    .sort(([, a], [, b]) => a.at - b.at)
    .map(([id, { unit, effect, text, at }]): Row => [id, unit, effects[effect], text, when(at)]);
  const blockages = [...live.blockages]
    .filter(([, { end = Infinity, liftedAt }]) => liftedAt === undefined && end > now)
    .sort(([, a], [, b]) => a.start - b.start)
    .map(([id, each]): Row => [id, blockagePlace(live, each, language), each.text, ...period(each)]);
  const absences = [...live.crewDuties].flatMap(([key, { crewDuty, trips, absence }]): Row[] => {
    if (!absence || (absence.end ?? Infinity) <= now) return [];
    const trains = trips.flatMap((trip) => live.trips.get(trip)?.number ?? []).join(', ');
    return [[key, crewDuty, trains, ...period(absence)]];
  });
  const unchecked = (status?.unchecked ?? []).map(
    ({ kind, reason }): Row => [`${kind} ${reason.en}`, kindName(kind, language), reason[language]],
  );
  const feeds = (status?.feeds ?? []).map(
    ({ name, age, error, unmatched }): Row => [
      name,
      name,
      age === null ? words.notYet : words.ago(clock.duration(age)),
      error ?? (unmatched ? words.unmatched(unmatched) : ''),
    ],
  );

  return (
    <Sheet title={words.handover} live={live}>
      <MarkTables live={live} />
      <SheetTable headings={words.blockages} rows={blockages} />
      <SheetTable headings={words.defects} rows={defects} />
      <SheetTable headings={words.absences} rows={absences} />
      <SheetTable headings={words.unchecked} rows={unchecked} />
      <SheetTable headings={words.feeds} rows={feeds} />
      {status?.lag ? <p className="warning">Kafka: {words.lag(status.lag)}</p> : null}
    </Sheet>
  );
}
