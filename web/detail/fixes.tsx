import { type ReactNode, useRef, useState } from 'react';
import type { Conflict } from '../../domain/conflict.ts';
import type { Fix, Fixes } from '../../domain/desk/types.ts';
import { worstOf } from '../incidents/grouping.ts';
import { useWords } from '../language.ts';
import { useMayAct } from '../session.ts';
import { SeverityMark } from '../severity.tsx';
import { useShortcuts } from '../shell/shortcuts.ts';
import { send } from '../state/commands.ts';
import { tryOut } from '../state/trial.ts';
import { usePreferences } from '../state/view.ts';
import { EffectList } from '../what-if/effect.tsx';
import { useAnswer } from './answer.ts';
import { WORDS } from './words.ts';

const PAUSE_MILLISECONDS = 3000;
const UNFOLDED_STEPS = 4;

function Steps({ steps }: Pick<Fix, 'steps'>): ReactNode {
  const words = useWords(WORDS);
  const list = (
    <ol className="steps">
      {steps.map((step) => (
        <li key={step}>{step}</li>
      ))}
    </ol>
  );
  if (steps.length <= UNFOLDED_STEPS) return list;
  return (
    <details>
      <summary>{words.steps(steps.length)}</summary>
      {list}
    </details>
  );
}

function FixCard({ fix, best }: { fix: Fix; best: boolean }): ReactNode {
  const words = useWords(WORDS);
  const mayAct = useMayAct();
  const [sent, setSent] = useState<Fix>();
  const [unfolded, setUnfolded] = useState(false);
  const { summary, steps, events, closed, opened, remaining } = fix;
  const [cancelled, empty, delay] = [fix.cancelledKm, fix.emptyKm, fix.delayMinutes].map(Math.round);
  const costs = [
    words.cancelledKm(cancelled),
    empty > 0 && words.emptyKm(empty),
    words.delayMinutes(`${delay > 0 ? '+' : ''}${delay}`),
  ];
  function apply(): void {
    if (sent === fix) return;
    setSent(fix);
    void send(summary, events);
  }
  return (
    <li>
      <b>{summary}</b>
      <Steps steps={steps} />
      <details onToggle={({ currentTarget }) => setUnfolded(currentTarget.open)}>
        <summary title={words.effect}>
          <span className={closed.length > 0 ? 'good' : undefined}>{words.closes(closed.length)}</span> ·{' '}
          {opened.length > 0 && <SeverityMark severity={worstOf(opened)} />} {words.opens(opened.length)}
          {remaining > 0 && ` · ${words.leaves(remaining)}`}
        </summary>
        {unfolded && <EffectList effect={fix} />}
      </details>
      <small>{costs.filter(Boolean).join(' · ')}</small>
      <div className="actions">
        {mayAct && (
          <button
            type="button"
            className={best ? 'primary' : undefined}
            aria-disabled={sent === fix}
            onClick={apply}
          >
            {sent === fix ? words.sent : words.apply}
          </button>
        )}
        <button type="button" onClick={() => tryOut(summary, events)}>
          {words.preview}
        </button>
      </div>
    </li>
  );
}

interface Props {
  readonly of: 'conflicts' | 'incidents';
  readonly id: string;
  readonly conflicts: readonly Conflict[];
}

/** The search runs again as the conflicts change, but never while the pointer or the focus is on a fix. */
export function CheckedFixes({ of, id, conflicts }: Props): ReactNode {
  const words = useWords(WORDS);
  const language = usePreferences((preferences) => preferences.language);
  const section = useRef<HTMLElement>(null);
  const [pointer, setPointer] = useState(false);
  const [keyboard, setKeyboard] = useState(false);
  const url = `api/${of}/${encodeURIComponent(id)}/fixes?lang=${language}`;
  const version = conflicts
    .map((conflict) => `${conflict.id} ${conflict.severity} ${conflict.units}`)
    .sort()
    .join();
  const { body, failed, asking, outdated, again } = useAnswer<Fixes>(
    url,
    version,
    PAUSE_MILLISECONDS,
    pointer || keyboard,
  );
  useShortcuts({ f: () => section.current?.focus() });
  return (
    <section
      ref={section}
      tabIndex={-1}
      aria-label={words.fixes}
      onPointerEnter={() => setPointer(true)}
      onPointerLeave={() => setPointer(false)}
      onFocus={({ target }) => setKeyboard(target.matches(':focus-visible'))}
      onBlur={() => setKeyboard(false)}
    >
      <div className="part-head">
        <h3>{words.fixes}</h3>
        {body && (outdated || failed) && <span className="badge major">{words.changed}</span>}
        <button type="button" className="link" onClick={again}>
          {asking ? words.searching : words.searchAgain}
        </button>
      </div>
      {failed && !body && <p className="warning">{words.failed}</p>}
      {body?.reason && (
        <p>
          {body.reason} {words.tryYourOwn}
        </p>
      )}
      <ol className="fixes">
        {body?.fixes.map((fix, rank) => (
          <FixCard key={fix.summary + fix.steps.join()} fix={fix} best={rank === 0} />
        ))}
      </ol>
    </section>
  );
}
