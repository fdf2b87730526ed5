import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, memo, type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { incidentOf } from '../../domain/desk/incidents.ts';
import { type Clock, useClock, useWords } from '../language.ts';
import { useLive } from '../state/live.ts';
import { type Selection, select, useView } from '../state/view.ts';
import { ConflictLines, IncidentLines } from './lines.tsx';
import type { Row } from './rows.ts';
import { WORDS } from './words.ts';

const HEIGHTS = { incident: 66, conflict: 44, shelf: 30 };
const STEPS = new Map([
  ['ArrowDown', 1],
  ['ArrowUp', -1],
  ['PageDown', 10],
  ['PageUp', -10],
  ['End', Infinity],
  ['Home', -Infinity],
]);

interface Props {
  readonly rows: readonly Row[];
  readonly onToggle: (key: string) => void;
  readonly onPointer: (over: boolean) => void;
  readonly onKeyboard: (within: boolean) => void;
}

function isSelected(row: Row, selection: Selection | undefined): boolean {
  return row.type !== 'shelf' && row.type === selection?.kind && row.id === selection.id;
}

/** The selection's row or, for a conflict that is folded away, its incident's. */
function indexOf(rows: readonly Row[], selection: Selection | undefined): number {
  const own = rows.findIndex((row) => isSelected(row, selection));
  const conflict = selection?.kind === 'conflict' && useLive.getState().conflicts.get(selection.id);
  if (own >= 0 || !conflict) return own;
  return rows.findIndex((row) => isSelected(row, { kind: 'incident', id: incidentOf(conflict.cause) }));
}

const Lines = memo(function Lines({ row, clock }: { row: Row; clock: Clock }): ReactNode {
  const words = useWords(WORDS);
  if (row.type === 'incident') return <IncidentLines row={row} clock={clock} />;
  if (row.type === 'conflict')
    return <ConflictLines conflict={row.conflict} closed={row.closed} clock={clock} />;
  return `${words.shelf}: ${words.conflicts(row.count)}`;
});

/** Draws only the rows in view. The focus stays on the tree, so it outlives a row that scrolls away. */
export function Tree({ rows, onToggle, onPointer, onKeyboard }: Props): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  const selection = useView((view) => view.selection);
  const scroller = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState<{ key: string; selection: Selection | undefined }>();
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => HEIGHTS[rows[index].type],
    getItemKey: useCallback((index: number) => rows[index].key, [rows]),
    overscan: 4,
  });
  const moved =
    cursor && cursor.selection === selection ? rows.findIndex(({ key }) => key === cursor.key) : -1;
  const active = moved >= 0 ? moved : indexOf(rows, selection);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a row that moves by itself must not scroll the list
  useEffect(() => {
    if (active >= 0) virtualizer.scrollToIndex(active);
  }, [selection, cursor]);

  function go(row: Row): void {
    if (row.type !== 'shelf' && !isSelected(row, selection)) select({ kind: row.type, id: row.id });
    setCursor({ key: row.key, selection: useView.getState().selection });
  }

  function press(event: KeyboardEvent): void {
    const { key } = event;
    const step = STEPS.get(key);
    const row: Row | undefined = rows[active];
    if (step !== undefined) go(rows[Math.max(0, Math.min(rows.length - 1, active + step))]);
    else if (!row || !['ArrowLeft', 'ArrowRight', 'Enter', ' '].includes(key)) return;
    else if (row.type !== 'conflict') {
      if (key !== (row.unfolded ? 'ArrowRight' : 'ArrowLeft')) onToggle(row.key);
    } else if (key === 'ArrowLeft') go(rows.find((each) => each.key === row.parent) ?? row);
    event.preventDefault();
    onKeyboard(true);
  }

  const items = virtualizer.getVirtualItems();
  return (
    <div
      ref={scroller}
      id="incidents"
      data-testid="incidents"
      role="tree"
      tabIndex={0}
      aria-label={words.incidents}
      aria-activedescendant={items.some(({ index }) => index === active) ? `row-${active}` : undefined}
      onKeyDown={press}
      onFocus={({ target }) => onKeyboard(target.matches(':focus-visible'))}
      onBlur={() => onKeyboard(false)}
      onPointerDown={() => onKeyboard(false)}
    >
      <div
        style={{ height: virtualizer.getTotalSize() }}
        onPointerEnter={() => onPointer(true)}
        onPointerLeave={() => onPointer(false)}
      >
        {items.map(({ index, start, size }) => {
          const row = rows[index];
          return (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the tree takes the keys
            <div
              key={row.key}
              id={`row-${index}`}
              role="treeitem"
              className={`row ${row.type}-row ${index === active ? 'active' : ''}`}
              style={{ height: size, transform: `translateY(${start}px)` }}
              aria-level={row.type === 'conflict' ? 2 : 1}
              aria-expanded={row.type === 'conflict' ? undefined : row.unfolded}
              aria-selected={isSelected(row, selection)}
              onClick={({ target, detail }) => {
                go(row);
                const onFold = (target as Element).matches('.fold') || row.type === 'shelf';
                if (row.type !== 'conflict' && (onFold || detail === 2)) onToggle(row.key);
              }}
            >
              {row.type !== 'conflict' && <span className="fold" />}
              <Lines row={row} clock={clock} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
