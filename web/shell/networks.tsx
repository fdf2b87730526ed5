import { type ReactNode, useEffect, useState } from 'react';
import { useWords } from '../language.ts';
import { useLive } from '../state/live.ts';
import { deskOf } from '../state/networks.ts';
import { Modal } from './modal.tsx';
import { useShortcuts } from './shortcuts.ts';
import { WORDS } from './words.ts';
import './networks.css';

/** Names the network that this desk shows, and leads to the others. */
export function Networks(): ReactNode {
  const words = useWords(WORDS);
  const network = useLive((live) => live.status?.network);
  const [open, setOpen] = useState(false);
  useShortcuts({ g: network !== undefined && (() => setOpen(true)) });
  useEffect(() => {
    if (network) document.title = `${network} · Omloop`;
  }, [network]);
  if (!network) return null;
  return (
    <>
      <button
        type="button"
        className="network-name"
        aria-label={`${words.network}: ${network}`}
        aria-haspopup="dialog"
        aria-keyshortcuts="g"
        onClick={() => setOpen(true)}
      >
        {network} ▾
      </button>
      {open && (
        <Modal title={words.networks} onClose={() => setOpen(false)}>
          <ul className="networks">
            {useLive.getState().status?.networks?.map((each) => (
              <li key={each}>
                <a href={deskOf(each)} aria-current={each === network}>
                  {each}
                </a>
              </li>
            ))}
          </ul>
        </Modal>
      )}
    </>
  );
}
