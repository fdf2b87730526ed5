import { DAY, HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import type { Gesture } from './gestures.ts';

/** A stretch of time, drawn from `left` over `width` pixels. */
export interface TimeScale {
  readonly start: Seconds;
  readonly span: Seconds;
  readonly left: number;
  readonly width: number;
}

const MIN_SPAN = 20 * MINUTE;
const MAX_SPAN = 30 * HOUR;
const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * MINUTE);
const MIN_TICK_PIXELS = 64;

export function xOf({ start, span, left, width }: TimeScale, time: Seconds): number {
  return left + ((time - start) / span) * width;
}

export function shows({ start, span }: TimeScale, from: Seconds, to = from): boolean {
  return to >= start && from <= start + span;
}

export function afterGesture(before: TimeScale, { scale, x }: Gesture): TimeScale {
  const { start, left, width } = before;
  const span = Math.max(MIN_SPAN, Math.min(MAX_SPAN, before.span / scale));
  if (scale !== 1 && span === before.span) return before;
  // Of a zoom, this pixel stays where it is, also where the span reaches its limit.
  const shift = scale === 1 ? -x * span : (x / (1 - scale) - left) * (before.span - span);
  return { ...before, span, start: start + shift / width };
}

/** Round times on a clock that is `offset` ahead of UTC. */
export function ticksOf({ start, span, width }: TimeScale, offset: Seconds): Seconds[] {
  const step = TICK_STEPS.find((each) => (each / span) * width >= MIN_TICK_PIXELS) ?? DAY;
  const first = Math.ceil((start + offset) / step) * step - offset;
  return Array.from({ length: Math.ceil((start + span - first) / step) }, (_, tick) => first + tick * step);
}
