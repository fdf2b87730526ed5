import { type ReactNode, useLayoutEffect } from 'react';
import { useWords } from '../language.ts';
import { useSession } from '../session.ts';
import { SignIn } from '../sign-in.tsx';
import { usePreferences } from '../state/view.ts';
import { Settings } from './settings.tsx';
import { WORDS } from './words.ts';
import { Workplace } from './workplace.tsx';
import './shell.css';

export function Shell(): ReactNode {
  const words = useWords(WORDS);
  const session = useSession();
  const { language, theme } = usePreferences();
  useLayoutEffect(() => {
    document.documentElement.lang = language;
    document.documentElement.dataset.theme = theme;
  }, [language, theme]);
  if (session.state === 'signed-in') return <Workplace me={session.me} />;
  // No counts here: zeros would read as an all-clear.
  return (
    <div className="shell">
      <header className="top-bar">
        <h1>Omloop</h1>
        <b className="network-clock">
          {session.state === 'signed-out' ? words.signedOut : words.connection.loading}
        </b>
        <Settings />
      </header>
      {session.state === 'unreachable' && (
        <p className="alarm lost" role="alert">
          {words.lost}
        </p>
      )}
      <main>{session.state === 'signed-out' && <SignIn methods={session.methods} />}</main>
    </div>
  );
}
