import { type ReactNode, useState } from 'react';
import { byDue } from '../incidents/grouping.ts';
import { ConflictLines } from '../incidents/lines.tsx';
import { stationName } from '../incidents/titles.ts';
import { useClock, useWords } from '../language.ts';
import { useFocus } from '../state/focus.ts';
import { useLive } from '../state/live.ts';
import { type Selection, select } from '../state/view.ts';
import { useHeld } from './held.ts';
import { WORDS } from './words.ts';

const PAGE = 20;

export function Heading({
  kind,
  title,
  children,
}: {
  kind: ReactNode;
  title: string;
  children?: ReactNode;
}): ReactNode {
  const words = useWords(WORDS);
  return (
    <header>
      <small>{kind}</small>
      <h2>{title}</h2>
      {children}
      <button
        type="button"
        className="quiet close"
        aria-label={words.clearSelection}
        onClick={() => select(undefined)}
      >
        ✕
      </button>
    </header>
  );
}

export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

/** Selects something. Without children, it shows the name of a station or the number of a train or unit. */
export function Link({ kind, id, children }: Selection & { children?: ReactNode }): ReactNode {
  const name = useLive((live) => {
    if (kind === 'trip') return live.trips.get(id)?.number ?? id;
    return kind === 'station' ? stationName(live, id) : id;
  });
  return (
    <button type="button" className="link" onClick={() => select({ kind, id })}>
      {children ?? name}
    </button>
  );
}

/** The conflicts that the selection concerns. They keep their places under the pointer. */
export function Conflicts(): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  const focus = useFocus();
  const open = useLive((live) => live.conflicts);
  const [limit, setLimit] = useState(PAGE);
  const [conflicts, holding] = useHeld([...focus.conflicts].flatMap((id) => open.get(id) ?? []).sort(byDue));
  if (conflicts.length === 0) return null;
  return (
    <Part title={`${words.conflicts} (${focus.conflicts.size})`}>
      <ul className="conflicts" {...holding}>
        {conflicts.slice(0, limit).map((conflict) => {
          const { id } = conflict;
          return (
            <li key={id}>
              <button type="button" onClick={() => select({ kind: 'conflict', id })}>
                <ConflictLines conflict={open.get(id) ?? conflict} closed={!open.has(id)} clock={clock} />
              </button>
            </li>
          );
        })}
      </ul>
      {conflicts.length > limit && (
        <button type="button" className="link" onClick={() => setLimit(limit + PAGE)}>
          {words.more(conflicts.length - limit)}
        </button>
      )}
    </Part>
  );
}

/** A planned time, followed by the forecast where that is another minute. */
export function Timed({ planned, forecast }: { planned: number; forecast: number }): ReactNode {
  const clock = useClock();
  const minutes = Math.floor(forecast / 60) - Math.floor(planned / 60);
  return (
    <>
      {clock.time(planned)}
      {minutes !== 0 && <b className={minutes > 0 ? 'major' : 'good'}> {clock.time(forecast)}</b>}
    </>
  );
}
