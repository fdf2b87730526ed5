import { type PointerEvent, type ReactNode, useId, useState } from 'react';
import { tryOut } from '../state/trial.ts';
import { handoverOf, moveOf } from './move.ts';
import type { Scene } from './scene.ts';
import { rowOf, unitOf } from './trip-index.ts';
import type { Work } from './whereabouts.ts';

const DRAG_PIXELS = 6;

function tryMove({ live, words, now }: Scene, work: Work, unit: string): void {
  // The train may have left its last stop since it was picked up.
  const move = moveOf(live.trips, work.piece, handoverOf(work, now) ?? work.plannedEnd, unit);
  const label = move.type === 'duties.swapped' ? words.swapped : words.moved;
  void tryOut(label(work.trip.number, work.piece.duty, unit), [move]);
}

export interface Drag {
  readonly work: Work;
  /** The row that would get it. */
  readonly onto?: string;
}

/** Dragging a duty's remainder onto a unit's row. `rowAt` gives the row at a height in the window. */
export function useDrag(scene: Scene, rowAt: (clientY: number) => string | undefined) {
  const [grip, setGrip] = useState<Drag & { readonly y: number; readonly isMoving?: true }>();
  return {
    drag: grip?.isMoving && (grip as Drag),
    grab: (work: Work, y: number): void => setGrip({ work, y }),
    letGo: (): void => setGrip(undefined),
    onPointerMove({ currentTarget, clientY, pointerId, buttons }: PointerEvent<HTMLElement>): void {
      if (!grip || (!grip.isMoving && Math.abs(clientY - grip.y) < DRAG_PIXELS)) return;
      if (buttons === 0) {
        setGrip(undefined);
        return;
      }
      currentTarget.setPointerCapture(pointerId);
      const { top, bottom } = currentTarget.getBoundingClientRect();
      const beyond = Math.min(0, clientY - top) + Math.max(0, clientY - bottom);
      currentTarget.scrollBy(0, beyond);
      const row = beyond === 0 ? rowAt(clientY) : undefined;
      const takesIt = row !== undefined && unitOf(row) !== undefined && row !== rowOf(grip.work.piece);
      setGrip({ ...grip, isMoving: true, onto: takesIt ? row : undefined });
    },
    onPointerUp(): void {
      const unit = grip?.onto && unitOf(grip.onto);
      if (unit && scene.live.connection !== 'past') tryMove(scene, grip.work, unit);
      setGrip(undefined);
    },
  };
}

/** The same move by keyboard, and to a unit whose row is far away. */
export function MoveForm({ scene, work, close }: { scene: Scene; work: Work; close(): void }): ReactNode {
  const { live, words } = scene;
  const [isWrong, setWrong] = useState(false);
  const problem = useId();
  return (
    <form
      className="chart-move"
      onKeyDown={(event) => {
        if (event.key !== 'Escape') return;
        event.stopPropagation();
        close();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        const unit = String(new FormData(event.currentTarget).get('unit')).trim();
        const isOther = live.units.has(unit) && unit !== work.piece.unit;
        setWrong(!isOther);
        if (!isOther) return;
        close();
        tryMove(scene, work, unit);
      }}
    >
      <label>
        {words.moveRest(work.trip.number, work.piece.duty)}{' '}
        <input
          name="unit"
          size={8}
          autoComplete="off"
          // biome-ignore lint/a11y/noAutofocus: the user has just asked for this field
          autoFocus
          aria-invalid={isWrong}
          aria-describedby={problem}
        />
      </label>
      <button type="submit" className="primary">
        {words.tryIt}
      </button>
      <button type="button" onClick={close}>
        {words.cancel}
      </button>
      <span id={problem} role="alert" className="critical">
        {isWrong && words.notAUnit}
      </span>
    </form>
  );
}
