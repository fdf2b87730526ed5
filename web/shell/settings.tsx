import { type ReactNode, useState } from 'react';
import type { Language } from '../../domain/language.ts';
import { useWords } from '../language.ts';
import { useSession } from '../session.ts';
import { usePreferences } from '../state/view.ts';
import { Modal } from './modal.tsx';
import { useShortcuts } from './shortcuts.ts';
import { WORDS } from './words.ts';

export function Settings(): ReactNode {
  const words = useWords(WORDS);
  const { language, theme, name } = usePreferences();
  const anonymous = useSession((session) => session.state === 'signed-in' && session.me.name === null);
  const [open, setOpen] = useState(false);
  const set = usePreferences.setState;
  return (
    <>
      {anonymous && name && <b className="desk-name">{name}</b>}
      <button type="button" className="quiet" onClick={() => setOpen(true)}>
        {words.settings}
      </button>
      {open && (
        <Modal title={words.settings} onClose={() => setOpen(false)}>
          <form method="dialog">
            <label>
              {words.language}
              <select value={language} onChange={({ target }) => set({ language: target.value as Language })}>
                <option value="en" lang="en">
                  English
                </option>
                <option value="nl" lang="nl">
                  Nederlands
                </option>
              </select>
            </label>
            <label>
              {words.theme}
              <select value={theme} onChange={({ target }) => set({ theme: target.value as typeof theme })}>
                {Object.entries(words.themes).map(([value, label]) => (
                  <option key={value} value={value}>
                    {label}
                  </option>
                ))}
              </select>
            </label>
            {anonymous && (
              <label>
                {words.name}
                <input value={name} maxLength={40} onChange={({ target }) => set({ name: target.value })} />
                <small>{words.nameHint}</small>
              </label>
            )}
          </form>
        </Modal>
      )}
    </>
  );
}

export function Help(): ReactNode {
  const words = useWords(WORDS);
  const [open, setOpen] = useState(false);
  useShortcuts({ '?': () => setOpen(true) });
  return (
    <>
      <button
        type="button"
        className="quiet"
        aria-label={words.help}
        title={words.help}
        onClick={() => setOpen(true)}
      >
        ?
      </button>
      {open && (
        <Modal title={words.help} onClose={() => setOpen(false)}>
          <dl className="keys">
            {Object.entries(words.keys).map(([keys, meaning]) => (
              <div key={keys}>
                <dt>
                  {keys.split(' ').map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        </Modal>
      )}
    </>
  );
}
