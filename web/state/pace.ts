import type { Frame } from '../../domain/desk/types.ts';

/** Drawing frames gets at most a quarter of the browser's time, so that scrolling and typing keep the rest. */
const REST_PER_WORK = 3;
const LONGEST_REST_MILLISECONDS = 1500;

export interface Pace {
  take(frame: Frame): void;
  stop(): void;
}

/** Hands every frame on at once, but as whole only after a rest: a busy desk shows several as one. */
export function paceFrames(fold: (frame: Frame) => void): Pace {
  let restUntil = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function show(frame: Frame): void {
    const started = performance.now();
    fold(frame);
    // React draws in a microtask that the fold has queued.
    queueMicrotask(() => {
      const ended = performance.now();
      restUntil = ended + Math.min(REST_PER_WORK * (ended - started), LONGEST_REST_MILLISECONDS);
    });
  }

  return {
    take(frame) {
      clearTimeout(timer);
      const rest = restUntil - performance.now();
      if (frame.whole && rest <= 0) {
        show(frame);
        return;
      }
      fold({ ...frame, whole: false });
      if (frame.whole) timer = setTimeout(() => show({ ...frame, changes: {} }), rest);
    },
    stop: () => clearTimeout(timer),
  };
}
