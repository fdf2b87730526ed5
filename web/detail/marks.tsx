import { type ReactNode, type SyntheticEvent, useRef, useState } from 'react';
import type { Conflict } from '../../domain/conflict.ts';
import type { Signed } from '../../domain/desk/types.ts';
import { isAcknowledged, shelvedUntil } from '../incidents/grouping.ts';
import { useClock, useWords } from '../language.ts';
import { useMayAct, useSession } from '../session.ts';
import { useShortcuts } from '../shell/shortcuts.ts';
import { send } from '../state/commands.ts';
import { useLive } from '../state/live.ts';
import { usePreferences } from '../state/view.ts';
import { Part } from './parts.tsx';
import { Shelving } from './shelving.tsx';
import { WORDS } from './words.ts';

function Signature({ at, by }: Signed): ReactNode {
  return <small>{[by, useClock().time(at)].filter(Boolean).join(', ')}</small>;
}

function Action({ label, shortcut, run }: { label: string; shortcut: string; run?: () => void }): ReactNode {
  useShortcuts({ [shortcut]: run });
  return (
    <button
      type="button"
      aria-keyshortcuts={shortcut}
      aria-disabled={!run}
      title={`${label} (${shortcut})`}
      onClick={run}
    >
      {label}
    </button>
  );
}

interface Props {
  readonly incident: string;
  readonly title: string;
  /** One conflict, or all of the incident. */
  readonly conflicts: readonly Conflict[];
}

/** What the desks have done about some conflicts, and the buttons that do it. */
export function Marks({ incident, title, conflicts }: Props): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  const mayAct = useMayAct();
  const deskName = usePreferences((preferences) => preferences.name.trim());
  const me = useSession((session) => (session.state === 'signed-in' && session.me.name) || deskName);
  const { incidentMarks, conflictMarks, now } = useLive();
  // Those that were there when the dialog opened: one that comes later has not been seen.
  const [shelving, setShelving] = useState<readonly Conflict[]>();
  const owner = incidentMarks.get(incident)?.owner;
  const mine = owner !== undefined && (owner.by ?? '') === me;
  const unseen = conflicts.filter((conflict) => !isAcknowledged(conflict, conflictMarks));
  const shelved = conflicts.every((conflict) => shelvedUntil(conflict, conflictMarks, now) !== undefined);
  const mark = conflictMarks.get(conflicts[0].id);

  function post(label: string, type: string, some: readonly Conflict[], fields?: object): void {
    void send(
      `${label}: ${title}`,
      some.map(({ id, severity }) => ({ type, conflict: id, severity, ...fields })),
    );
  }
  const takeLabel = mine ? words.release : owner ? words.takeOver : words.take;
  const take = (): void =>
    void send(`${takeLabel}: ${title}`, [{ type: mine ? 'incident.released' : 'incident.taken', incident }]);
  const acknowledge = (): void => post(words.acknowledge, 'conflict.acknowledged', unseen);
  const shelve = (): void =>
    shelved ? post(words.unshelve, 'conflict.unshelved', conflicts) : setShelving(conflicts);

  return (
    <>
      {mayAct && (
        <div className="actions">
          <Action label={takeLabel} shortcut="t" run={take} />
          <Action label={words.acknowledge} shortcut="a" run={unseen.length > 0 ? acknowledge : undefined} />
          <Action label={shelved ? words.unshelve : words.shelve} shortcut="s" run={shelve} />
        </div>
      )}
      <p className="marks">
        {owner && (
          <span>
            {words.taken} <Signature {...owner} />
          </span>
        )}
        {unseen.length === 0 && mark?.acknowledged && (
          <span>
            {words.acknowledged} <Signature {...mark.acknowledged} />
          </span>
        )}
        {shelved && mark?.shelved && (
          <span>
            {words.shelvedUntil} {clock.time(mark.shelved.until)} <Signature {...mark.shelved} />
          </span>
        )}
      </p>
      {shelving && (
        <Shelving
          title={title}
          onShelve={(fields) => post(words.shelve, 'conflict.shelved', shelving, fields)}
          onClose={() => setShelving(undefined)}
        />
      )}
    </>
  );
}

export function Notes({
  kind,
  id,
  title,
}: {
  kind: 'incident' | 'conflict';
  id: string;
  title: string;
}): ReactNode {
  const words = useWords(WORDS);
  const mayAct = useMayAct();
  const notes = useLive((live) => live[`${kind}Marks`].get(id))?.notes ?? [];
  const field = useRef<HTMLInputElement>(null);
  const [note, setNote] = useState('');
  const [refusal, setRefusal] = useState<string>();
  useShortcuts({ c: () => field.current?.focus() });

  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (note.trim() === '') return;
    setNote('');
    const reason = await send(`${words.note}: ${title}`, [{ type: `${kind}.annotated`, [kind]: id, note }]);
    setRefusal(reason);
    if (reason) setNote(note);
  }

  if (!mayAct && notes.length === 0) return null;
  return (
    <Part title={words.notes}>
      {notes.map(({ text, at, by }) => (
        <p key={`${at} ${by} ${text}`}>
          {text} <Signature at={at} by={by} />
        </p>
      ))}
      {mayAct && (
        <form className="actions" onSubmit={submit}>
          <input
            ref={field}
            aria-label={words.note}
            aria-invalid={refusal !== undefined}
            value={note}
            onChange={({ target }) => setNote(target.value)}
          />
          <button type="submit">{words.addNote}</button>
        </form>
      )}
      {refusal && (
        <p className="critical" role="alert">
          {refusal}
        </p>
      )}
    </Part>
  );
}
