import { type ReactNode, useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Me } from '../../domain/api.ts';
import { Detail } from '../detail/detail.tsx';
import { IncidentList } from '../incidents/list.tsx';
import { useWords } from '../language.ts';
import { LookBack, NoPicture, TimeBar } from '../past/time-bar.tsx';
import { Pictures } from '../pictures/pictures.tsx';
import { Outcomes } from '../reports/outcomes.tsx';
import { ReportButton } from '../reports/report.tsx';
import { Handover } from '../sheets/handover.tsx';
import { UnitSheet } from '../sheets/unit-sheet.tsx';
import { Account } from '../sign-in.tsx';
import { useLive } from '../state/live.ts';
import { follow } from '../state/socket.ts';
import { select } from '../state/view.ts';
import { WhatIf } from '../what-if/what-if.tsx';
import { Boundary } from './boundary.tsx';
import { Networks } from './networks.tsx';
import { Help, Settings } from './settings.tsx';
import { useShortcuts } from './shortcuts.ts';
import { Alarms, Counts, NetworkClock, Sources } from './status.tsx';
import { WORDS } from './words.ts';

const PAGES = ['desk', 'handover', 'units'] as const;

type Page = (typeof PAGES)[number];

function pageInAddress(): Page {
  return PAGES.find((page) => location.hash === `#${page}`) ?? 'desk';
}

/** The page that the address names, with the keys that lead from one to another. */
function usePage(): Page {
  const [page, setPage] = useState(pageInAddress);
  useEffect(() => {
    const turn = (): void => setPage(pageInAddress());
    addEventListener('hashchange', turn);
    return () => removeEventListener('hashchange', turn);
  }, []);
  const go = (to: Page, field?: string) => (): void => {
    location.hash = to;
    flushSync(() => setPage(to));
    if (field) document.getElementById(field)?.focus();
  };
  useShortcuts({
    d: go('desk'),
    h: go('handover'),
    u: go('units'),
    i: go('desk', 'incidents'),
    '/': go('desk', 'search'),
    Escape: () => select(undefined),
  });
  return page;
}

/** Esc leaves a field for the list, where the single keys work again. */
function leaveField({ key, target }: KeyboardEvent): void {
  if (key !== 'Escape' || !(target instanceof HTMLElement)) return;
  if (!target.matches(':is(input, select, textarea):not(dialog *)')) return;
  target.blur();
  document.getElementById('incidents')?.focus();
}

function Desk(): ReactNode {
  const words = useWords(WORDS);
  return (
    <main className="desk">
      <section className="panel list-panel" aria-label={words.incidents}>
        <Boundary>
          <IncidentList />
        </Boundary>
      </section>
      <section className="picture-panel" aria-label={words.pictures}>
        <Boundary>
          <Pictures />
        </Boundary>
      </section>
      <div className="side">
        <Boundary>
          <WhatIf />
        </Boundary>
        <section className="panel detail-panel" aria-label={words.detail}>
          <Boundary>
            <Detail />
          </Boundary>
        </section>
      </div>
    </main>
  );
}

export function Workplace({ me }: { me: Me }): ReactNode {
  const words = useWords(WORDS);
  const page = usePage();
  const connection = useLive((live) => live.connection);
  useEffect(follow, []);
  useEffect(() => {
    addEventListener('keydown', leaveField);
    return () => removeEventListener('keydown', leaveField);
  }, []);
  return (
    <div className="shell" data-connection={connection}>
      <header className="top-bar">
        <h1>Omloop</h1>
        <Boundary>
          <Networks />
        </Boundary>
        <nav>
          {PAGES.map((each) => (
            <a key={each} href={`#${each}`} aria-current={each === page ? 'page' : undefined}>
              {words.pages[each]}
            </a>
          ))}
        </nav>
        <Boundary>
          <Counts />
          <NetworkClock />
        </Boundary>
        <Boundary>
          <LookBack />
          <ReportButton />
        </Boundary>
        {me.name !== null && <Account me={me} />}
        <Settings />
        <Help />
      </header>
      <Boundary>
        <TimeBar />
      </Boundary>
      <Boundary>
        <Alarms />
      </Boundary>
      {connection === 'unrecorded' ? (
        <NoPicture />
      ) : page === 'desk' ? (
        <Desk />
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        <main key={page} className="sheet-page" tabIndex={0}>
          <Boundary>
            <WhatIf />
            {page === 'handover' ? <Handover /> : <UnitSheet />}
          </Boundary>
        </main>
      )}
      <Boundary>
        <Outcomes />
      </Boundary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <footer className="sources" tabIndex={0}>
        <Boundary>
          <Sources />
        </Boundary>
      </footer>
    </div>
  );
}
