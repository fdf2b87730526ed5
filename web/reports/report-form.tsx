import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useClock, useWords } from '../language.ts';
import { useMayAct } from '../session.ts';
import { dismiss, type Entry, post, prepare } from '../state/commands.ts';
import { useLive } from '../state/live.ts';
import { dropTrial, tryOut } from '../state/trial.ts';
import { forgetEntry, keepEntry, type ReportKind, useEntries } from './entries.ts';
import { FormField } from './field.tsx';
import { FORMS, type Report } from './forms.ts';
import { Reader } from './reader.ts';
import { WORDS } from './words.ts';

/** Gives the reason if the service refuses the report. */
type Delivery = (report: Report, entry: Entry) => Promise<string | undefined>;

const sendNow: Delivery = async ({ label, events }, entry) => {
  const command = prepare(label, events, entry);
  const refusal = await post(command);
  if (refusal === undefined) forgetEntry(entry);
  else if (useEntries.getState().open) dismiss(command.key);
  return refusal;
};

const tryFirst: Delivery = async ({ label, events }, entry) => {
  const refusal = await tryOut(label, events, entry);
  if (refusal !== undefined && useEntries.getState().open) dropTrial();
  return refusal;
};

export function ReportForm({ kind, onDone }: { kind: ReportKind; onDone: () => void }): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  const mayAct = useMayAct();
  const entry: Entry = { ...useEntries(({ typed, prefilled }) => typed[kind] ?? prefilled), kind };
  const [checked, setChecked] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  const form = useRef<HTMLFormElement>(null);
  const busy = useRef(false);

  // The railway is read anew at each key and at sending. Following every frame would close open suggestions.
  function read(): [Reader, Report | undefined] {
    const reader = new Reader(entry, useLive.getState(), words, clock);
    const report = FORMS[kind](reader);
    return [reader, reader.sound ? report : undefined];
  }

  async function deliver(delivery: Delivery): Promise<void> {
    if (busy.current) return;
    const [, report] = read();
    busy.current = true;
    const reason = report && (await delivery(report, entry));
    busy.current = false;
    if (report && reason === undefined) return onDone();
    flushSync(() => {
      setChecked(true);
      setRefusal(reason && words.refused(reason));
    });
    form.current?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }

  function clear(): void {
    forgetEntry(entry);
    setChecked(false);
    setRefusal(undefined);
  }

  const [reader] = read();
  if (refusal && kind === 'event') reader.fault('json', refusal);
  return (
    <form
      ref={form}
      aria-label={words.kinds[kind]}
      onSubmit={(event) => {
        event.preventDefault();
        void deliver(mayAct ? sendNow : tryFirst);
      }}
    >
      <div className="report-fields">
        {reader.fields.map((field) => (
          <FormField
            key={field.name}
            field={checked ? field : { ...field, problem: undefined }}
            onChange={(value) => {
              setRefusal(undefined);
              keepEntry({ ...entry, [field.name]: value });
            }}
          />
        ))}
      </div>
      {refusal && kind !== 'event' && (
        <p className="warning" role="alert">
          {refusal}
        </p>
      )}
      <div className="report-actions">
        <button type="submit" className="primary">
          {mayAct ? words.send : words.tryFirst}
        </button>
        {mayAct && (
          <button type="button" onClick={() => deliver(tryFirst)}>
            {words.tryFirst}
          </button>
        )}
        <button type="button" className="quiet" onClick={clear}>
          {words.clear}
        </button>
      </div>
    </form>
  );
}
