import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { FiguresPane } from '../figures/figures.tsx';
import { FIGURE_WORDS } from '../figures/words.ts';
import { useWords } from '../language.ts';
import { DutyChart } from './duty-chart.tsx';
import { useSize } from './gestures.ts';
import { LineDiagram } from './line-diagram.tsx';
import { NetworkMap } from './network-map.tsx';
import { type PictureName, type PictureProps, Tool } from './pane.tsx';
import { useScene } from './scene.ts';
import './pictures.css';
import './duty-chart.css';
import './drawing.css';

const TABS = ['chart', 'diagram', 'map', 'figures'] as const;
const ROOM_FOR_ALL = { width: 860, height: 560 };

/** All three pictures where there is room for them, or else one at a time. The figures take the place of all. */
export function Pictures(): ReactNode {
  const scene = useScene();
  const words = { ...scene.words, ...useWords(FIGURE_WORDS) };
  const box = useRef<HTMLDivElement>(null);
  const turner = useRef<HTMLButtonElement>(null);
  const { width, height } = useSize(box);
  const [chosen, choose] = useState<(typeof TABS)[number]>();
  const isNarrow = width < ROOM_FOR_ALL.width || height < ROOM_FOR_ALL.height;
  const alone = chosen ?? (isNarrow ? 'chart' : undefined);

  /** Without tabs, the pane at the top has the one button to the figures or back, and that keeps the keyboard. */
  const turn = !isNarrow && (
    <button
      ref={turner}
      type="button"
      className="turn"
      onClick={() => {
        flushSync(() => choose(alone === 'figures' ? undefined : 'figures'));
        turner.current?.focus();
      }}
    >
      {alone === 'figures' ? words.back : words.figures}
    </button>
  );

  const propsOf = (name: PictureName): PictureProps => ({
    scene,
    hidden: alone !== undefined && alone !== name,
    fill: !isNarrow && (
      <>
        <Tool
          name={words.fill}
          icon={alone ? 'M13 7H9V3M3 9h4v4' : 'M9 3h4v4M7 13H3V9'}
          pressed={alone === name}
          onClick={() => choose(alone ? undefined : name)}
        />
        {name === (alone ?? 'chart') && turn}
      </>
    ),
  });

  return (
    <div ref={box} className={`pictures ${alone ? 'alone' : ''} ${isNarrow ? 'narrow' : ''}`}>
      {isNarrow && (
        <nav className="picture-tabs" aria-label={words.pictures}>
          {TABS.map((name) => (
            <button
              key={name}
              type="button"
              className="quiet"
              aria-pressed={alone === name}
              onClick={() => choose(name)}
            >
              {words[name]}
            </button>
          ))}
        </nav>
      )}
      <DutyChart {...propsOf('chart')} />
      <LineDiagram {...propsOf('diagram')} />
      <NetworkMap {...propsOf('map')} />
      {alone === 'figures' && <FiguresPane tools={turn} />}
    </div>
  );
}
