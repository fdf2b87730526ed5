import { type ReactNode, useEffect, useState } from 'react';
import { useWords } from '../language.ts';
import { SeverityMark } from '../severity.tsx';
import { useShortcuts } from '../shell/shortcuts.ts';
import { useLive } from '../state/live.ts';
import { NO_FILTERS, useView } from '../state/view.ts';
import { emptinessOf } from './emptiness.ts';
import { FilterBar } from './filter-bar.tsx';
import { worstOf } from './grouping.ts';
import { useListing } from './listing.ts';
import { isFiltered, matcherOf } from './matching.ts';
import { Tree } from './tree.tsx';
import { WORDS } from './words.ts';
import './incidents.css';

function Filtered(): ReactNode {
  const words = useWords(WORDS);
  const filters = useView((view) => view.filters);
  const live = useLive();
  if (!isFiltered(filters)) return null;
  const hidden = live.conflicts.size - [...live.conflicts.values()].filter(matcherOf(filters, live)).length;
  return (
    <p className="filtered">
      {words.filteredOut(hidden)}
      <button type="button" className="link" onClick={() => useView.setState({ filters: NO_FILTERS })}>
        {words.clear}
      </button>
    </p>
  );
}

function Empty(): ReactNode {
  const { empty } = useWords(WORDS);
  return (
    <p className="no-rows" role="status">
      {empty[useLive(emptinessOf)]}
    </p>
  );
}

export function IncidentList(): ReactNode {
  const words = useWords(WORDS);
  const [unfolded, setUnfolded] = useState<ReadonlySet<string>>(new Set());
  const [pointer, setPointer] = useState(false);
  const [keyboard, setKeyboard] = useState(false);
  const [refreshes, setRefreshes] = useState(0);
  const { rows, waiting } = useListing(unfolded, pointer || keyboard, refreshes);
  const empty = rows.length === 0;
  const refresh = (): void => setRefreshes((count) => count + 1);
  useShortcuts({ n: refresh });

  // A tree that is taken away tells of no blur, nor of the pointer leaving.
  useEffect(() => {
    if (!empty) return;
    setPointer(false);
    setKeyboard(false);
  }, [empty]);

  function toggle(key: string): void {
    const next = new Set(unfolded);
    if (!next.delete(key)) next.add(key);
    setUnfolded(next);
  }

  return (
    <>
      <FilterBar />
      <Filtered />
      <div className="list-head">
        <h2>{words.incidents}</h2>
        <span role="status">
          {waiting.length > 0 && (
            <button type="button" onClick={refresh}>
              <SeverityMark severity={worstOf(waiting)} /> {words.waiting(waiting.length)} <kbd>n</kbd>
            </button>
          )}
        </span>
        {waiting.length === 0 && (pointer || keyboard) && <small>{words.held}</small>}
      </div>
      {empty ? (
        <Empty />
      ) : (
        <Tree rows={rows} onToggle={toggle} onPointer={setPointer} onKeyboard={setKeyboard} />
      )}
    </>
  );
}
