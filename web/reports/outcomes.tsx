import { type ReactNode, useEffect, useState } from 'react';
import { useWords } from '../language.ts';
import { type Command, dismiss, post, stageOf, useCommands, wentWell } from '../state/commands.ts';
import { useIsPast } from '../state/past.ts';
import { EffectList, EffectSummary, sizeOf } from '../what-if/effect.tsx';
import { reopenEntry } from './entries.ts';
import './reports.css';

const SHOWN_MILLISECONDS = 10_000;

const WORDS = {
  en: {
    commands: 'Commands',
    stages: {
      sent: 'Sent',
      unconfirmed: 'Not confirmed',
      waiting: 'Waiting',
      applied: 'Applied',
      superseded: 'Superseded',
      rejected: 'Rejected',
    },
    unconfirmed: 'It may not have arrived. Sending it again cannot apply it twice.',
    superseded: 'Nothing changed: this, or something newer, was already known.',
    again: 'Send again',
    edit: 'Edit',
    dismiss: 'Dismiss',
  },
  nl: {
    commands: 'Opdrachten',
    stages: {
      sent: 'Verstuurd',
      unconfirmed: 'Niet bevestigd',
      waiting: 'Wacht',
      applied: 'Verwerkt',
      superseded: 'Achterhaald',
      rejected: 'Geweigerd',
    },
    unconfirmed: 'Mogelijk niet aangekomen. Opnieuw versturen verwerkt het nooit dubbel.',
    superseded: 'Er is niets veranderd: dit, of iets nieuwers, was al bekend.',
    again: 'Opnieuw versturen',
    edit: 'Aanpassen',
    dismiss: 'Sluiten',
  },
};

/** What became of this desk's commands. Those that went well leave by themselves. */
export function Outcomes(): ReactNode {
  const words = useWords(WORDS);
  const commands = useCommands((state) => state.commands);
  return (
    <div className="outcomes" role="log" aria-live="polite" aria-label={words.commands}>
      {commands.map((command) => (
        <Outcome key={command.key} command={command} />
      ))}
    </div>
  );
}

function Outcome({ command }: { command: Command }): ReactNode {
  const words = useWords(WORDS);
  const { key, label, detail, outcome, entry } = command;
  const stage = stageOf(command);
  const isPast = useIsPast();
  const [unfolded, setUnfolded] = useState(false);
  const leaves = wentWell(command) && !unfolded;
  useEffect(() => {
    const timer = leaves ? window.setTimeout(() => dismiss(key), SHOWN_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [leaves, key]);
  const remark = stage === 'unconfirmed' || stage === 'superseded' ? words[stage] : undefined;
  const reasons = new Set([detail, remark, ...(outcome?.rejected ?? []), ...(outcome?.waiting ?? [])]);
  return (
    <article className="outcome panel" data-stage={stage} aria-label={label}>
      <div className="outcome-title">
        <p>
          <b>{words.stages[stage]}</b> {label}
        </p>
        <button type="button" className="quiet" aria-label={words.dismiss} onClick={() => dismiss(key)}>
          ×
        </button>
      </div>
      {[...reasons].map((reason) => reason && <p key={reason}>{reason}</p>)}
      {outcome && sizeOf(outcome) > 0 && (
        <details onToggle={({ currentTarget }) => setUnfolded(currentTarget.open)}>
          <summary>
            <EffectSummary effect={outcome} done />
          </summary>
          {unfolded && <EffectList effect={outcome} done />}
        </details>
      )}
      {stage === 'unconfirmed' && !isPast && (
        <button type="button" onClick={() => post(command)}>
          {words.again}
        </button>
      )}
      {stage === 'rejected' && entry && !isPast && (
        <button
          type="button"
          onClick={() => {
            dismiss(key);
            reopenEntry(entry);
          }}
        >
          {words.edit}
        </button>
      )}
    </article>
  );
}
