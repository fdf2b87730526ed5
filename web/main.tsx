import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import type { Me } from '../domain/api.ts';
import { ConflictTable } from './conflict-table.tsx';
import { useConflicts, useStatus } from './live.ts';
import { useSession } from './session.ts';
import { Account, SignIn } from './sign-in.tsx';
import { Caveats, StatusBar } from './status.tsx';

function Page(): ReactNode {
  const [session, refresh] = useSession();
  if (session.state === 'signed-in') return <Desk me={session.me} onSignedOut={refresh} />;
  // No counts here: zeros would read as an all-clear.
  return (
    <>
      <header>
        <h1>Omloop</h1>
        {session.state === 'signed-out' && <b className="feeds">Signed out</b>}
      </header>
      <main>
        {session.state === 'signed-out' && <SignIn methods={session.methods} onChange={refresh} />}
        {session.state === 'unreachable' && <Caveats connected={false} status={undefined} />}
      </main>
    </>
  );
}

function Desk({ me, onSignedOut }: { me: Me; onSignedOut: () => void }): ReactNode {
  const { connected, conflicts } = useConflicts();
  const status = useStatus(onSignedOut);
  const complete = connected && status?.ready === true;
  return (
    <>
      <StatusBar connected={connected} status={status} conflicts={conflicts}>
        {me.name !== null && <Account me={me} onChange={onSignedOut} />}
      </StatusBar>
      <main>
        <Caveats connected={connected} status={status} />
        {conflicts.length > 0 && <ConflictTable conflicts={conflicts} today={status?.now?.slice(0, 10)} />}
        {conflicts.length === 0 && complete && (
          <p className="empty">
            {status.unchecked.length > 0 ? 'No conflicts in what could be checked.' : 'No conflicts.'}
          </p>
        )}
      </main>
    </>
  );
}

createRoot(document.getElementById('page') as HTMLElement).render(<Page />);
