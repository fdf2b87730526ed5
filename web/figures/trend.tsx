import { type KeyboardEvent, type PointerEvent, type ReactNode, useId, useRef, useState } from 'react';
import type { Figures, FigureWindow } from '../../domain/figures.ts';
import { useClock, useWords } from '../language.ts';
import { useSize } from '../pictures/gestures.ts';
import { FIGURE_WORDS } from './words.ts';

const [LEFT, RIGHT, TOP, FOOT] = [40, 16, 8, 20];
const LABEL_WIDTH = 52;
/** How many windows may lie between two labels. */
const STRIDES = [1, 2, 4, 8, 12, 16, 24, 48];

export interface Scales {
  /** Of the middle of a window. */
  x(index: number): number;
  y(value: number): number;
  /** The width of a window. */
  readonly step: number;
}

interface Props {
  readonly name: string;
  readonly figures: Figures;
  /** The lines across, from the lowest value to the highest. */
  readonly levels: readonly (readonly [value: number, label: string])[];
  /** Such windows are hatched, and `blank` says why. */
  isBlank(window: FigureWindow): boolean;
  readonly blank: string;
  describe(window: FigureWindow): string;
  draw(scales: Scales): ReactNode;
}

/** A plot over the windows. The pointer or the arrow keys pick one to read, and at first that is the running one. */
export function Trend({ name, figures, levels, isBlank, blank, describe, draw }: Props): ReactNode {
  const { windows, windowSeconds } = figures;
  const words = useWords(FIGURE_WORDS);
  const clock = useClock();
  const hatch = useId();
  const box = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(box);
  const [picked, setPicked] = useState<string>();

  const last = windows.length - 1;
  const [[low], [high]] = [levels[0], levels[levels.length - 1]];
  const step = (width - LEFT - RIGHT) / windows.length;
  const tall = height - TOP - FOOT;
  const edge = (index: number): number => LEFT + index * step;
  const y = (value: number): number => TOP + (tall * (high - value)) / (high - low);
  const column = (index: number): object => ({ x: edge(index), y: TOP, width: step, height: tall });
  const starts = windows.map(({ start }) => Date.parse(start) / 1000);
  const stride = STRIDES.find((each) => each * step >= LABEL_WIDTH) ?? windows.length;
  const isLabelled = (start: number): boolean => {
    const [hours, minutes] = clock.time(start).split(':').map(Number);
    return (3600 * hours + 60 * minutes) % (stride * windowSeconds) === 0;
  };

  const found = windows.findIndex(({ start }) => start === picked);
  const shown = found < 0 ? last : found;
  const end = shown === last ? Date.parse(figures.now as string) / 1000 : starts[shown + 1];
  const span = `${clock.time(starts[shown])}–${clock.time(end)}${shown === last ? `, ${words.soFar}` : ''}`;
  const pick = (index: number): void =>
    setPicked(index < last ? windows[Math.max(0, index)].start : undefined);

  function onKeyDown(event: KeyboardEvent): void {
    const moves = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -last, End: last };
    const move = (moves as Record<string, number | undefined>)[event.key];
    if (move === undefined || event.altKey) return;
    event.preventDefault();
    pick(shown + move);
  }

  function onPointer({ clientX, currentTarget }: PointerEvent): void {
    pick(Math.floor((clientX - currentTarget.getBoundingClientRect().left - LEFT) / step));
  }

  return (
    <>
      <div
        ref={box}
        className="trend"
        role="slider"
        tabIndex={0}
        aria-label={words.quarter(name)}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={shown}
        aria-valuetext={`${span}: ${describe(windows[shown])}`}
        onKeyDown={onKeyDown}
        onPointerDown={onPointer}
        onPointerMove={onPointer}
        onPointerLeave={({ pointerType }) => pointerType === 'mouse' && pick(last)}
      >
        {step > 0 && (
          <svg aria-hidden="true">
            <pattern
              id={hatch}
              width={6}
              height={6}
              patternUnits="userSpaceOnUse"
              patternTransform="rotate(45)"
            >
              <path className="hatch" d="M3 0v6" />
            </pattern>
            <rect className="shown" {...column(shown)} />
            {windows.map(
              (window, index) =>
                isBlank(window) && <rect key={window.start} fill={`url(#${hatch})`} {...column(index)} />,
            )}
            {levels.map(([value, label]) => (
              <g key={value}>
                <path className="level" d={`M${LEFT} ${y(value)}H${width - RIGHT}`} />
                <text x={LEFT - 6} y={y(value) + 4} textAnchor="end">
                  {label}
                </text>
              </g>
            ))}
            {starts.map(
              (start, index) =>
                isLabelled(start) && (
                  <g key={start}>
                    <path className="level" d={`M${edge(index)} ${TOP + tall}v4`} />
                    <text x={edge(index)} y={height - 4} textAnchor="middle">
                      {clock.time(start)}
                    </text>
                  </g>
                ),
            )}
            {draw({ x: (index) => edge(index + 0.5), y, step })}
          </svg>
        )}
      </div>
      <p className="reading">
        <span>
          <b>{span}:</b> {describe(windows[shown])}
        </span>
        {windows.some(isBlank) && (
          <span className="quiet">
            <i className="mark blank" /> {words.hatched(blank)}
          </span>
        )}
      </p>
    </>
  );
}
