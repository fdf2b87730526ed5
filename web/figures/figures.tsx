import { memo, type ReactNode } from 'react';
import { create } from 'zustand';
import type { Figures } from '../../domain/figures.ts';
import { useClock, useWords } from '../language.ts';
import { useLive } from '../state/live.ts';
import { useFigures } from './asking.ts';
import { ConflictsCard, TimeToResolveCard } from './conflicts.tsx';
import { DefectsCard } from './defects.tsx';
import { PunctualityCard } from './punctuality.tsx';
import { Rankings } from './ranking.tsx';
import { FIGURE_WORDS } from './words.ts';
import './figures.css';

const PERIODS = [1, 3, 6, 12, 24];

/** It outlasts the pane. */
const useHours = create<number>(() => 3);

/** The desk draws four times a second, and the figures change far less often. */
const Cards = memo(({ figures }: { figures: Figures }) => (
  <>
    <PunctualityCard figures={figures} />
    {figures.total.arrivals > 0 && <Rankings figures={figures} />}
    <ConflictsCard figures={figures} />
    <TimeToResolveCard figures={figures} />
    <DefectsCard figures={figures} />
  </>
));

/** The service works on the figures only while one of these is open. */
export function FiguresPane({ tools }: { tools: ReactNode }): ReactNode {
  const words = useWords(FIGURE_WORDS);
  const clock = useClock();
  const hours = useHours();
  const { figures, state } = useFigures(hours);
  const isPast = useLive((live) => live.connection === 'past');
  const timeOf = (iso: string): string => {
    const time = Date.parse(iso) / 1000;
    return `${clock.day(time)} ${clock.time(time)}`;
  };
  const now = figures?.now && timeOf(figures.now);
  const isOld = state !== 'answered';

  function notice(): string | undefined {
    if (isOld) return now ? words.outdated(now) : words[state];
    if (!now) return words.noClock;
    if (isPast) return words.notPast(now);
    if (figures.stale) return words.stale;
    return figures.total.events === 0 ? words.silence : undefined;
  }

  return (
    <section className="panel picture figures" aria-label={words.figures}>
      <div className="picture-bar">
        <h2>{words.figures}</h2>
        <select
          aria-label={words.period}
          value={hours}
          onChange={({ target }) => useHours.setState(Number(target.value), true)}
        >
          {PERIODS.map((period) => (
            <option key={period} value={period}>
              {words.last(period)}
            </option>
          ))}
        </select>
        {now && <b>{words.asOf(now)}</b>}
        <div className="picture-tools">{tools}</div>
      </div>
      <p role="status" className={notice() && (now ? 'warning' : 'no-figures')}>
        {notice()}
      </p>
      {now && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        <div className={`figure-cards ${isOld ? 'old' : ''}`} tabIndex={0}>
          <Cards figures={figures} />
          <small>
            {words.scope(timeOf(figures.windows[0].start))} {words.basis}
          </small>
        </div>
      )}
    </section>
  );
}
