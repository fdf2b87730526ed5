import { type ReactNode, useState } from 'react';
import type { Effect } from '../../domain/api.ts';
import type { Conflict } from '../../domain/conflict.ts';
import { SEVERITY_RANK } from '../../domain/desk/incidents.ts';
import { byDue, dueOf } from '../incidents/grouping.ts';
import { useClock, useWords } from '../language.ts';
import { SeverityMark } from '../severity.tsx';
import { useLive } from '../state/live.ts';
import { usePreferences } from '../state/view.ts';
import { ConflictLine } from './conflict-line.tsx';
import './what-if.css';

const FIRST_SHOWN = 5;
const NEXT_SHOWN = 50;
/** A longer list has its sentences as tooltips. */
const MOST_EXPLAINED = 3;
const GROUPS = ['opened', 'updated', 'closed'] as const;

type Changes = Pick<Effect, (typeof GROUPS)[number]>;

const WORDS = {
  en: {
    would: { opened: 'Would open', updated: 'Would change', closed: 'Would close' },
    did: { opened: 'Opened', updated: 'Changed', closed: 'Closed' },
    nothing: 'No conflict would open, change or close.',
    more: (count: number) => `${count} more`,
    was: 'now',
  },
  nl: {
    would: { opened: 'Zou ontstaan', updated: 'Zou veranderen', closed: 'Zou vervallen' },
    did: { opened: 'Ontstaan', updated: 'Veranderd', closed: 'Vervallen' },
    nothing: 'Er zou geen conflict ontstaan, veranderen of vervallen.',
    more: (count: number) => `Nog ${count}`,
    was: 'nu',
  },
};

export function sizeOf(effect: Changes): number {
  return GROUPS.reduce((size, group) => size + effect[group].length, 0);
}

export function EffectSummary({ effect, done }: { effect: Changes; done?: boolean }): ReactNode {
  const verbs = useWords(WORDS)[done ? 'did' : 'would'];
  return GROUPS.filter((group) => effect[group].length > 0)
    .map((group) => `${verbs[group]} ${effect[group].length}`)
    .join(' · ');
}

/** The conflicts that some events would open, change and close or, when `done`, did. */
export function EffectList({ effect, done }: { effect: Changes; done?: boolean }): ReactNode {
  const words = useWords(WORDS);
  if (sizeOf(effect) === 0) return <p className="quiet">{words.nothing}</p>;
  return (
    <div className="effect">
      {GROUPS.filter((group) => effect[group].length > 0).map((group) => (
        <Group
          key={group}
          group={group}
          title={words[done ? 'did' : 'would'][group]}
          conflicts={effect[group]}
        />
      ))}
    </div>
  );
}

function Group(props: { group: keyof Changes; title: string; conflicts: readonly Conflict[] }): ReactNode {
  const { group, title, conflicts } = props;
  const words = useWords(WORDS);
  const clock = useClock();
  const english = usePreferences(({ language }) => language === 'en');
  const open = useLive((live) => live.conflicts);
  const [shown, setShown] = useState(FIRST_SHOWN);
  const worstFirst = conflicts.toSorted(
    (a, b) => SEVERITY_RANK[b.severity] - SEVERITY_RANK[a.severity] || byDue(a, b),
  );
  return (
    <div data-group={group}>
      <b>
        {title} {conflicts.length}
      </b>
      <ul aria-label={title}>
        {worstFirst.slice(0, shown).map((conflict) => {
          const present = open.get(conflict.id)?.severity ?? conflict.severity;
          return (
            <li key={conflict.id} title={english ? conflict.message : undefined}>
              <SeverityMark severity={conflict.severity} />
              <span>{clock.time(dueOf(conflict))}</span>
              <ConflictLine conflict={conflict} />
              {english && group !== 'closed' && conflicts.length <= MOST_EXPLAINED && (
                <small>{conflict.message}</small>
              )}
              {group === 'updated' && present !== conflict.severity && (
                <small>
                  {words.was} <SeverityMark severity={present} named />
                </small>
              )}
            </li>
          );
        })}
      </ul>
      {conflicts.length > shown && (
        <button type="button" className="link" onClick={() => setShown(shown + NEXT_SHOWN)}>
          {words.more(conflicts.length - shown)}
        </button>
      )}
    </div>
  );
}
