import { type ReactNode, useEffect, useId, useRef } from 'react';
import { useWords } from '../language.ts';
import { useShortcuts } from '../shell/shortcuts.ts';
import { useIsPast } from '../state/past.ts';
import { openReport, REPORT_KINDS, useEntries } from './entries.ts';
import { ReportForm } from './report-form.tsx';
import { WORDS } from './words.ts';
import './reports.css';

export function ReportButton(): ReactNode {
  const words = useWords(WORDS);
  const open = useEntries((entries) => entries.open);
  const isPast = useIsPast();
  useShortcuts({ r: !isPast && openReport });
  return (
    <>
      <button type="button" className="primary" aria-keyshortcuts="r" disabled={isPast} onClick={openReport}>
        {words.report}
      </button>
      {open && <ReportDialog />}
    </>
  );
}

function ReportDialog(): ReactNode {
  const words = useWords(WORDS);
  const kind = useEntries((entries) => entries.kind);
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('form :is(input, textarea)')?.focus();
  }, []);
  const close = (): void => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      className="report"
      aria-labelledby={id}
      onClose={() => useEntries.setState({ open: false })}
    >
      <div className="report-title">
        <h2 id={id}>{words.title}</h2>
        <button type="button" className="quiet" onClick={close}>
          {words.close}
        </button>
      </div>
      <div className="report-kinds" role="radiogroup" aria-label={words.what}>
        {REPORT_KINDS.map((each) => (
          <label key={each}>
            <input
              type="radio"
              name={id}
              checked={each === kind}
              onChange={() => useEntries.setState({ kind: each })}
            />
            {words.kinds[each]}
          </label>
        ))}
      </div>
      <ReportForm key={kind} kind={kind} onDone={close} />
    </dialog>
  );
}
