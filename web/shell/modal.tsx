import { type ReactNode, useEffect, useId, useRef } from 'react';
import { useWords } from '../language.ts';
import { WORDS } from './words.ts';

interface Props {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** Open while it is rendered. A form in it with `method="dialog"` closes it, and the focus goes back. */
export function Modal({ title, onClose, children }: Props): ReactNode {
  const words = useWords(WORDS);
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} className="modal" aria-labelledby={heading} onClose={onClose}>
      <h2 id={heading}>{title}</h2>
      {children}
      <button
        type="button"
        className="quiet close"
        aria-label={words.close}
        onClick={() => dialog.current?.close()}
      >
        ✕
      </button>
    </dialog>
  );
}
