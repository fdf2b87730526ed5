import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { isFiltered } from '../incidents/matching.ts';
import { select } from '../state/view.ts';
import { type Cell, cellsOf } from './cells.ts';
import { type Cursor, cursorAfter } from './cursor.ts';
import { DutyRow, elementId, HEAD, HEAD_PIXELS, ROW_PIXELS } from './duty-row.tsx';
import { useGestures, useSize } from './gestures.ts';
import { handoverOf } from './move.ts';
import { MoveForm, useDrag } from './moving.tsx';
import { Blank, Pane, type PictureProps } from './pane.tsx';
import { rowsInFocus, rowsOfConflict, type Scope, useFixtures, useRows } from './rows.ts';
import { useReveal } from './spot.ts';
import { TimeGrid, TimeTools, useTimeWindow } from './time-window.tsx';
import { unitOf } from './trip-index.ts';
import type { Work } from './whereabouts.ts';

const PIXELS_PER_HOUR = 200;

function selectAt({ row, cell }: Cursor): void {
  const unit = unitOf(row);
  if (cell?.selection) select(cell.selection);
  else if (!cell && unit !== undefined) select({ kind: 'unit', id: unit });
}

/** A row for each unit, and for each duty without one. */
export function DutyChart(props: PictureProps): ReactNode {
  const { scene } = props;
  const { live, words, now } = scene;
  const scroller = useRef<HTMLDivElement>(null);
  const sheet = useRef<HTMLDivElement>(null);
  const { width } = useSize(scroller);
  const time = useTimeWindow(now, HEAD_PIXELS, width - HEAD_PIXELS, PIXELS_PER_HOUR);
  const { scale } = time;
  useGestures(sheet, time.move, true);

  const [scope, setScope] = useState<Scope>('all');
  const fixtures = useFixtures(scene);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the focus changes with all that matters here
  const inFocus = useMemo(() => rowsInFocus(scene), [scene.focus]);
  const rows = useRows(scene, scale, scope, fixtures, inFocus);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PIXELS,
    overscan: 4,
    useFlushSync: false,
  });
  const drawn = virtual.getVirtualItems().map(({ index }) => ({ index, row: rows[index] }));

  // The top row stays in place when rows above it come and go.
  const rowsBefore = useRef(rows);
  useLayoutEffect(() => {
    const top = Math.floor((scroller.current?.scrollTop ?? 0) / ROW_PIXELS);
    const index = top > 0 ? rows.indexOf(rowsBefore.current[top]) : -1;
    if (index >= 0 && index !== top) scroller.current?.scrollBy(0, (index - top) * ROW_PIXELS);
    rowsBefore.current = rows;
  }, [rows]);

  const cellsIn = (row: string): Cell[] => cellsOf(scene, fixtures, row);
  const [place, setPlace] = useState<{ row: string; cell?: string }>();
  const cursorAt = (row: string, id?: string): Cursor => ({
    row,
    cell: cellsIn(row).find((cell) => cell.id === id),
  });
  const { startIndex = 0, endIndex = 0 } = virtual.range ?? {};
  const cursor =
    place && drawn.some(({ row }) => row === place.row)
      ? cursorAt(place.row, place.cell)
      : rows.slice(startIndex, startIndex + 1).map((row): Cursor => ({ row }))[0];
  const cursorOn = (target: EventTarget): Cursor | undefined => {
    const { row } = (target as Element).closest<HTMLElement>('[data-row]')?.dataset ?? {};
    const { cell } = (target as Element).closest<HTMLElement>('[data-cell]')?.dataset ?? {};
    return row && cell ? cursorAt(row, cell) : undefined;
  };

  useReveal(scene, width > 0, ({ during, conflict }) => {
    if (during) time.reveal(...during);
    const wanted = conflict ? new Set(rowsOfConflict(live, conflict)) : inFocus;
    if (rows.slice(startIndex, endIndex + 1).some((row) => wanted.has(row))) return;
    const index = rows.findIndex((row) => wanted.has(row));
    if (index >= 0) virtual.scrollToIndex(index, { align: 'center' });
  });

  const [moving, setMoving] = useState<Work>();
  const isMovable = ({ work }: Cell): boolean =>
    scene.live.connection !== 'past' && work !== undefined && handoverOf(work, now) !== undefined;
  const isFromCursor = ({ id, start }: Cell): boolean =>
    !cursor?.cell || id === cursor.cell.id || start >= cursor.cell.start;
  const movable = cursor && cellsIn(cursor.row).filter(isFromCursor).find(isMovable)?.work;
  const { drag, grab, letGo, ...dragging } = useDrag(
    scene,
    (y) => rows[Math.floor((y - (sheet.current?.getBoundingClientRect().top ?? 0)) / ROW_PIXELS)],
  );

  function onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    if (!cursor || event.ctrlKey || event.metaKey || event.altKey) return;
    const next = cursorAfter(
      key,
      cursor,
      rows,
      cellsIn,
      time.followsNow ? now : scale.start + scale.span / 2,
    );
    if (next) {
      setPlace({ row: next.row, cell: next.cell?.id });
      virtual.scrollToIndex(rows.indexOf(next.row));
      if (next.cell) time.reveal(next.cell.start, next.cell.end);
    } else if (key === 'Enter' || key === ' ') selectAt(cursor);
    else if (key.toLowerCase() === 'm') setMoving(movable);
    else if (key === 'Escape' && drag) letGo();
    else if (!time.press(key)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  const closeMove = (): void => {
    setMoving(undefined);
    scroller.current?.focus();
  };
  const choices = (
    <>
      <select
        aria-label={words.rows}
        value={scope}
        onChange={(event) => setScope(event.target.value as Scope)}
      >
        {Object.entries(words.scopes).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
      <small>{rows.length}</small>
      {live.units.size > 0 && (
        <button type="button" className="quiet" disabled={!movable} onClick={() => setMoving(movable)}>
          {words.move}
        </button>
      )}
    </>
  );
  const isNarrowed = scope !== 'all' || isFiltered(scene.filters);

  return (
    <Pane {...props} name="chart" choices={choices} tools={<TimeTools scene={scene} time={time} />}>
      {moving && scene.live.connection !== 'past' && (
        <MoveForm scene={scene} work={moving} close={closeMove} />
      )}
      <div className="picture-body">
        {rows.length > 0 ? (
          <TimeGrid scene={scene} scale={scale} />
        ) : (
          <Blank scene={scene} reason={isNarrowed ? words.noRows : words.noDuties} />
        )}
        {/* biome-ignore lint/a11y/useSemanticElements: cells that are placed by time cannot be a table's */}
        <div
          ref={scroller}
          role="grid"
          tabIndex={0}
          aria-label={words.chart}
          aria-description={words.chartKeys}
          aria-rowcount={rows.length}
          aria-multiselectable="true"
          aria-activedescendant={
            cursor && drawn.length > 0 ? elementId(cursor.row, cursor.cell?.id ?? HEAD) : undefined
          }
          data-testid="duty-chart"
          className={`chart-scroller ${drag ? 'dragging' : ''}`}
          onKeyDown={onKeyDown}
          onClick={({ target }) => {
            const at = cursorOn(target);
            if (!at) return;
            setPlace({ row: at.row, cell: at.cell?.id });
            selectAt(at);
          }}
          onPointerDown={({ target, button, clientY }) => {
            const cell = cursorOn(target)?.cell;
            if (button === 0 && cell?.work && isMovable(cell)) grab(cell.work, clientY);
          }}
          onPointerCancel={letGo}
          {...dragging}
        >
          <div ref={sheet} className="chart-sheet" style={{ height: virtual.getTotalSize() }}>
            {drawn.map(({ row, index }) => (
              <DutyRow
                key={row}
                {...{ scene, scale, fixtures, row, index, drag }}
                inFocus={inFocus.has(row)}
                cursor={cursor?.row === row ? (cursor.cell?.id ?? HEAD) : undefined}
              />
            ))}
          </div>
        </div>
      </div>
    </Pane>
  );
}
