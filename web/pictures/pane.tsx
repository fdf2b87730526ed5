import { type ReactNode, useId } from 'react';
import { Legend } from './legend.tsx';
import type { Scene } from './scene.ts';

export type PictureName = 'chart' | 'diagram' | 'map';

export interface PictureProps {
  readonly scene: Scene;
  readonly hidden: boolean;
  /** The button that lets it fill the area. */
  readonly fill: ReactNode;
}

interface ToolProps {
  readonly name: string;
  /** A path of 16 by 16. */
  readonly icon: string;
  readonly pressed?: boolean;
  readonly popoverTarget?: string;
  onClick?(): void;
}

export function Tool({ name, icon, pressed, ...button }: ToolProps): ReactNode {
  return (
    <button
      type="button"
      className="quiet tool"
      title={name}
      aria-label={name}
      aria-pressed={pressed}
      {...button}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={icon} />
      </svg>
    </button>
  );
}

interface PaneProps extends PictureProps {
  readonly name: PictureName;
  readonly choices?: ReactNode;
  readonly tools: ReactNode;
  readonly children: ReactNode;
}

/** A picture's frame: its title, tools and legend. */
export function Pane({
  scene: { words },
  name,
  hidden,
  fill,
  choices,
  tools,
  children,
}: PaneProps): ReactNode {
  const legend = useId();
  return (
    <section
      className={`panel picture picture-${name}`}
      aria-label={words[name]}
      hidden={hidden}
      onKeyDown={(event) => {
        // Escape closes the legend, and leaves the selection alone.
        if (event.key === 'Escape' && event.currentTarget.querySelector(':popover-open'))
          event.stopPropagation();
      }}
    >
      <div className="picture-bar">
        <h2>{words[name]}</h2>
        {choices}
        <div className="picture-tools">
          {tools}
          <Tool name={words.legend} icon="M2 4h2m3 0h7M2 8h2m3 0h7M2 12h2m3 0h7" popoverTarget={legend} />
          {fill}
        </div>
      </div>
      <Legend id={legend} name={name} words={words} />
      {children}
    </section>
  );
}

/** Says why a picture is empty. */
export function Blank({ scene: { live, words }, reason }: { scene: Scene; reason: string }): ReactNode {
  return <p className="picture-blank">{live.connection === 'loading' ? words.loading : reason}</p>;
}
