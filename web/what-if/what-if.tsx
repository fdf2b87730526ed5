import { type ReactNode, useEffect, useRef } from 'react';
import { useClock, useWords } from '../language.ts';
import { forgetEntry, reopenEntry, useEntries } from '../reports/entries.ts';
import { useMayAct } from '../session.ts';
import { dismiss, stageOf, useCommands } from '../state/commands.ts';
import { useIsPast } from '../state/past.ts';
import { applyTrial, dropTrial, tryAgain, useTrial } from '../state/trial.ts';
import { EffectList, EffectSummary, sizeOf } from './effect.tsx';
import './what-if.css';

const WORDS = {
  en: {
    title: 'What if',
    private: (time: string) => `Tried at ${time}. Only you see this.`,
    trying: 'Trying…',
    silent: 'The service does not answer.',
    rejected: 'Would be rejected:',
    waiting: 'Would wait:',
    failed: 'Not applied. Try it again on the railway as it is now.',
    apply: 'Apply',
    again: 'Try again',
    edit: 'Edit',
    drop: 'Drop',
  },
  nl: {
    title: 'Wat als',
    private: (time: string) => `Geprobeerd om ${time}. Alleen u ziet dit.`,
    trying: 'Bezig met proberen…',
    silent: 'De server antwoordt niet.',
    rejected: 'Zou worden geweigerd:',
    waiting: 'Zou wachten:',
    failed: 'Niet toegepast. Probeer het opnieuw op de huidige situatie.',
    apply: 'Toepassen',
    again: 'Opnieuw',
    edit: 'Aanpassen',
    drop: 'Verwerpen',
  },
};

export function WhatIf(): ReactNode {
  const label = useTrial((trial) => trial.label);
  const isPast = useIsPast();
  return label !== undefined && !isPast && <Panel label={label} />;
}

function Panel({ label }: { label: string }): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  const mayAct = useMayAct();
  const { entry, at, answer, failure, command } = useTrial();
  const sent = useCommands(({ commands }) => commands.find(({ key }) => key === command));
  const stage = sent && stageOf(sent);
  const covered = useEntries((entries) => entries.open);
  const panel = useRef<HTMLElement>(null);

  useEffect(() => {
    if (covered) return;
    const before = document.activeElement as HTMLElement | null;
    panel.current?.focus();
    return () => {
      if (document.activeElement === document.body) before?.focus();
    };
  }, [covered]);

  // It stays until the service has taken it, so that a stale one can be tried again.
  useEffect(() => {
    if (stage === undefined || stage === 'sent' || stage === 'rejected') return;
    if (entry) forgetEntry(entry);
    dropTrial();
  }, [stage, entry]);

  function again(): void {
    if (command !== undefined && stage === 'rejected') dismiss(command);
    panel.current?.focus();
    tryAgain();
  }

  const reasons = [
    ...(failure ? [failure.detail ?? words.silent] : []),
    ...(stage === 'rejected' ? [words.failed] : []),
    ...(answer?.rejected.map((reason) => `${words.rejected} ${reason}`) ?? []),
    ...(answer?.waiting.map((reason) => `${words.waiting} ${reason}`) ?? []),
  ];
  const applicable = answer?.rejected.length === 0 && command === undefined;
  return (
    <section ref={panel} className="what-if panel" aria-label={words.title} tabIndex={-1}>
      <div className="what-if-title">
        <h2>
          <span className="badge">{words.title}</span> {label}
        </h2>
        <small>{words.private(clock.time(at))}</small>
        {answer && sizeOf(answer) > answer.opened.length && answer.opened.length > 0 && (
          <p>
            <EffectSummary effect={answer} />
          </p>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="what-if-answer" aria-live="polite" tabIndex={0}>
        {[...new Set(reasons)].map((reason) => (
          <p key={reason} className="warning">
            {reason}
          </p>
        ))}
        {answer ? <EffectList effect={answer} /> : !failure && <p className="quiet">{words.trying}</p>}
      </div>
      <div className="report-actions">
        {mayAct && (
          <button type="button" className="primary" disabled={!applicable} onClick={applyTrial}>
            {words.apply}
          </button>
        )}
        <button type="button" disabled={stage === 'sent'} onClick={again}>
          {words.again}
        </button>
        {entry && (
          <button type="button" onClick={() => reopenEntry(entry)}>
            {words.edit}
          </button>
        )}
        <button type="button" className="quiet" onClick={dropTrial}>
          {words.drop}
        </button>
      </div>
    </section>
  );
}
