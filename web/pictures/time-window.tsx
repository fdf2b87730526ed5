import { type ReactNode, useMemo, useState } from 'react';
import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import { type Gesture, gestureOfKey } from './gestures.ts';
import { Tool } from './pane.tsx';
import type { Scene } from './scene.ts';
import { afterGesture, shows, type TimeScale, ticksOf, xOf } from './time-scale.ts';

/** The share of the window that lies before now. */
const LEAD = 0.2;

export interface TimeWindow {
  readonly scale: TimeScale;
  readonly followsNow: boolean;
  move(gesture: Gesture): void;
  /** Takes 0, + and -, and the arrows. False for any other key. */
  press(key: string): boolean;
  reveal(from: Seconds, to: Seconds): void;
}

/** A window that moves with the clock until the user pans it. */
export function useTimeWindow(now: Seconds, left: number, width: number, pixelsPerHour: number): TimeWindow {
  const [chosen, choose] = useState<{ start?: Seconds; span?: Seconds }>({});
  const scaleOf = ({
    span = Math.max(1, width / pixelsPerHour) * HOUR,
    start,
  }: typeof chosen): TimeScale => ({
    start: start ?? Math.floor(now / MINUTE) * MINUTE - span * LEAD,
    span,
    left,
    width: Math.max(1, width),
  });
  const { start, span } = scaleOf(chosen);
  const scale = useMemo(() => ({ start, span, left, width: Math.max(1, width) }), [start, span, left, width]);
  const move = (gesture: Gesture): void => {
    if (gesture.scale !== 1 || gesture.x !== 0) choose((last) => afterGesture(scaleOf(last), gesture));
  };
  return {
    scale,
    followsNow: chosen.start === undefined,
    move,
    press(key) {
      const gesture = gestureOfKey(key, { width: width + 2 * left, height: 0 });
      if (key === '0') choose({ span: chosen.span });
      else if (!gesture) return false;
      else if (gesture.scale === 1 || chosen.start !== undefined) move(gesture);
      else choose({ span: afterGesture(scale, gesture).span });
      return true;
    },
    reveal(from, to) {
      if (shows(scale, from, to)) return;
      const isNear = shows(scaleOf({ span: chosen.span }), from, to);
      choose({
        span: chosen.span,
        start: isNear ? undefined : from - scale.span * (from < now ? LEAD / 2 : 0.5),
      });
    },
  };
}

export function TimeTools({ scene: { words, live }, time }: { scene: Scene; time: TimeWindow }): ReactNode {
  return (
    <>
      <Tool name={words.earlier} icon="M10 3 5 8l5 5" onClick={() => time.press('ArrowLeft')} />
      <button type="button" className="quiet" aria-pressed={time.followsNow} onClick={() => time.press('0')}>
        {live.connection === 'past' ? words.thatTime : words.now}
      </button>
      <Tool name={words.later} icon="m6 3 5 5-5 5" onClick={() => time.press('ArrowRight')} />
      <ZoomTools words={words} press={time.press} />
    </>
  );
}

export function ZoomTools({ words, press }: Pick<Scene, 'words'> & { press(key: string): void }): ReactNode {
  return (
    <>
      <Tool name={words.zoomOut} icon="M3 8h10" onClick={() => press('-')} />
      <Tool name={words.zoomIn} icon="M3 8h10M8 3v10" onClick={() => press('+')} />
    </>
  );
}

/** The times along the top, their lines and the line for now, to lie behind a picture. */
export function TimeGrid({ scene: { clock, live }, scale }: { scene: Scene; scale: TimeScale }): ReactNode {
  const [hours, minutes] = clock.time(scale.start).split(':').map(Number);
  const offset = hours * HOUR + minutes * MINUTE - Math.floor(scale.start / MINUTE) * MINUTE;
  const nowX = xOf(scale, live.now);
  return (
    <div className="time-grid" aria-hidden="true">
      <span className="day">{clock.day(scale.start)}</span>
      {ticksOf(scale, offset).map((tick) => {
        const x = xOf(scale, tick);
        const hasRoom = Math.abs(x - nowX) > 40 && x > scale.left + 16 && x < scale.left + scale.width - 16;
        return (
          <div key={tick} className="tick" style={{ left: Math.round(x) }}>
            {hasRoom && <span>{clock.time(tick) === '00:00' ? clock.day(tick) : clock.time(tick)}</span>}
          </div>
        );
      })}
      {shows(scale, live.now) && (
        <div className="tick now" style={{ left: Math.round(nowX) }}>
          <span>{clock.time(live.now)}</span>
        </div>
      )}
    </div>
  );
}
