import { type KeyboardEvent, type ReactNode, type RefObject, useState } from 'react';
import { type Selection, select } from '../state/view.ts';
import type { Scene } from './scene.ts';

/** Something drawn that can be selected. */
export interface Target extends Selection {
  readonly name: string;
}

export type Targets = Readonly<Record<'trains' | 'stations' | 'troubles', readonly Target[]>>;

/** The attributes that let a click select a shape. */
export function selects({ kind, id }: Selection): Record<string, string> {
  return { 'data-kind': kind, 'data-id': id };
}

interface DrawingProps {
  readonly ref: RefObject<HTMLDivElement | null>;
  readonly scene: Scene;
  readonly name: string;
  /** What is in view, for the keyboard to step through. */
  targets(): Targets;
  /** What is under the pointer, of the things that are no element of their own. */
  targetAt?(x: number, y: number): Target | undefined;
  /** Pans or zooms; false for a key that does neither. */
  press(key: string): boolean;
  readonly children: ReactNode;
}

/** The surface of the diagram or the map, which takes the pointer and the keyboard. */
export function Drawing({ ref, scene, name, targets, targetAt, press, children }: DrawingProps): ReactNode {
  const [spoken, speak] = useState('');

  function step({ key, shiftKey, altKey }: KeyboardEvent): void {
    const { trains, stations, troubles } = targets();
    const among = altKey ? troubles : shiftKey ? stations : trains;
    const at = among.findIndex(({ kind, id }) => kind === scene.selection?.kind && id === scene.selection.id);
    const next = among.at(key === 'PageDown' ? (at + 1) % among.length : Math.max(at, 0) - 1);
    if (!next) return;
    select({ kind: next.kind, id: next.id });
    speak(next.name);
  }

  function under({ clientX, clientY }: { clientX: number; clientY: number }): Target | undefined {
    const { left = 0, top = 0 } = ref.current?.getBoundingClientRect() ?? {};
    return targetAt?.(clientX - left, clientY - top);
  }

  return (
    <div
      ref={ref}
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it has keys of its own
      tabIndex={0}
      aria-label={name}
      aria-description={scene.words.drawingKeys}
      className="picture-body drawing"
      onKeyDown={(event) => {
        if (event.ctrlKey || event.metaKey) return;
        if (event.key === 'PageDown' || event.key === 'PageUp') step(event);
        else if (event.altKey || !press(event.key)) return;
        event.preventDefault();
        event.stopPropagation();
      }}
      onPointerMove={(event) => {
        const target = event.buttons === 0 ? under(event) : undefined;
        event.currentTarget.title = target?.name ?? '';
      }}
      onClick={(event) => {
        const shape = (event.target as Element).closest<SVGElement>('[data-kind]');
        const { kind, id } = shape?.dataset ?? under(event) ?? {};
        if (kind && id) select({ kind: kind as Selection['kind'], id });
      }}
    >
      {children}
      <span className="visually-hidden" aria-live="polite">
        {spoken}
      </span>
    </div>
  );
}
