import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { ConflictTable } from './conflict-table.tsx';
import { useConflicts, useStatus } from './live.ts';
import { Caveats, StatusBar } from './status.tsx';

function Page(): ReactNode {
  const { connected, conflicts } = useConflicts();
  const status = useStatus();
  const complete = connected && status?.ready === true;
  return (
    <>
      <StatusBar connected={connected} status={status} conflicts={conflicts} />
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
