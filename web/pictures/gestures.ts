import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity } from 'd3-zoom';
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from 'react';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** What was drawn at (px, py) goes to (px × scale + x, py × scale + y). */
export interface Gesture {
  readonly scale: number;
  readonly x: number;
  readonly y: number;
}

/** Zero while the element is hidden. */
export function useSize(ref: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: contentRect.width, height: contentRect.height }),
    );
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, [ref]);
  return size;
}

function zoomAbout({ width, height }: Size, scale: number): Gesture {
  return { scale, x: (width / 2) * (1 - scale), y: (height / 2) * (1 - scale) };
}

export function gestureOfKey(key: string, size: Size): Gesture | undefined {
  const pan = (x: number, y: number): Gesture => ({
    scale: 1,
    x: (x * size.width) / 5,
    y: (y * size.height) / 5,
  });
  return {
    '+': zoomAbout(size, 1.5),
    '=': zoomAbout(size, 1.5),
    '-': zoomAbout(size, 1 / 1.5),
    ArrowLeft: pan(1, 0),
    ArrowRight: pan(-1, 0),
    ArrowUp: pan(0, 1),
    ArrowDown: pan(0, -1),
  }[key];
}

/** Dragging, pinching and the wheel. In an element that `scrolls`, the wheel zooms only with Ctrl. */
export function useGestures(
  ref: RefObject<HTMLElement | null>,
  onGesture: (gesture: Gesture) => void,
  scrolls = false,
): void {
  const report = useEffectEvent(onGesture);
  useEffect(() => {
    if (!ref.current) return;
    const isSideways = (event: WheelEvent): boolean =>
      event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    let last = zoomIdentity;
    const behaviour = zoom<HTMLElement, unknown>()
      .touchable(!scrolls)
      .clickDistance(4)
      .wheelDelta((event: WheelEvent) =>
        Math.max(-0.3, Math.min(0.3, -event.deltaY / (event.ctrlKey ? 50 : 400))),
      )
      .filter((event: MouseEvent) =>
        event instanceof WheelEvent
          ? !isSideways(event) && (event.ctrlKey || !scrolls)
          : !event.button && !(event.target as Element).closest('.movable'),
      )
      .on('zoom', ({ transform }: D3ZoomEvent<HTMLElement, unknown>) => {
        const scale = transform.k / last.k;
        report({ scale, x: transform.x - last.x * scale, y: transform.y - last.y * scale });
        last = transform;
      });
    const element = select(ref.current).property('__zoom', last).call(behaviour);
    element.on('dblclick.zoom', null).on('wheel.sideways', (event: WheelEvent) => {
      if (!isSideways(event)) return;
      event.preventDefault();
      report({ scale: 1, x: -(event.deltaX || event.deltaY), y: 0 });
    });
    return () => void element.on('.zoom .sideways', null);
  }, [ref, scrolls]);
}
