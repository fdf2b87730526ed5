import { type ReactNode, useRef, useState } from 'react';
import { DutyChart } from './duty-chart.tsx';
import { useSize } from './gestures.ts';
import { LineDiagram } from './line-diagram.tsx';
import { NetworkMap } from './network-map.tsx';
import { type PictureName, type PictureProps, Tool } from './pane.tsx';
import { useScene } from './scene.ts';
import './pictures.css';
import './duty-chart.css';
import './drawing.css';

const NAMES: readonly PictureName[] = ['chart', 'diagram', 'map'];
const ROOM_FOR_ALL = { width: 860, height: 560 };

/** All three pictures where there is room for them, or else one at a time. */
export function Pictures(): ReactNode {
  const scene = useScene();
  const box = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(box);
  const [chosen, choose] = useState<PictureName>();
  const isNarrow = width < ROOM_FOR_ALL.width || height < ROOM_FOR_ALL.height;
  const alone = chosen ?? (isNarrow ? 'chart' : undefined);

  const propsOf = (name: PictureName): PictureProps => ({
    scene,
    hidden: alone !== undefined && alone !== name,
    fill: !isNarrow && (
      <Tool
        name={scene.words.fill}
        icon={alone ? 'M13 7H9V3M3 9h4v4' : 'M9 3h4v4M7 13H3V9'}
        pressed={alone === name}
        onClick={() => choose(alone ? undefined : name)}
      />
    ),
  });

  return (
    <div ref={box} className={`pictures ${alone ? 'alone' : ''} ${isNarrow ? 'narrow' : ''}`}>
      {isNarrow && (
        <nav className="picture-tabs" aria-label={scene.words.pictures}>
          {NAMES.map((name) => (
            <button
              key={name}
              type="button"
              className="quiet"
              aria-pressed={alone === name}
              onClick={() => choose(name)}
            >
              {scene.words[name]}
            </button>
          ))}
        </nav>
      )}
      <DutyChart {...propsOf('chart')} />
      <LineDiagram {...propsOf('diagram')} />
      <NetworkMap {...propsOf('map')} />
    </div>
  );
}
