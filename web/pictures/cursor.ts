import type { Seconds } from '../../domain/time.ts';
import type { Cell } from './cells.ts';

/** Where the keyboard is in the duty chart. Without a cell, it is on the row's name. */
export interface Cursor {
  readonly row: string;
  readonly cell?: Cell;
}

const ROW_STEPS: Readonly<Record<string, number>> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

function nearest(cells: readonly Cell[], time: Seconds): Cell | undefined {
  const distance = ({ start, end }: Cell): number => Math.max(start - time, time - end, 0);
  return cells.toSorted((a, b) => distance(a) - distance(b))[0];
}

/** Where a key takes the cursor, if it is one that moves it. From a row's name, it goes right to `time`. */
export function cursorAfter(
  key: string,
  { row, cell }: Cursor,
  rows: readonly string[],
  cellsOf: (row: string) => readonly Cell[],
  time: Seconds,
): Cursor | undefined {
  if (key in ROW_STEPS) {
    const next = rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(row) + ROW_STEPS[key]))];
    return { row: next, cell: cell && nearest(cellsOf(next), (cell.start + cell.end) / 2) };
  }
  const cells = cellsOf(row);
  const at = cells.findIndex(({ id }) => id === cell?.id);
  if (key === 'ArrowLeft') return { row, cell: cells[at - 1] };
  if (key === 'ArrowRight') return { row, cell: cell ? (cells[at + 1] ?? cell) : nearest(cells, time) };
}
