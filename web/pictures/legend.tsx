import type { ReactNode } from 'react';
import { SeverityMark } from '../severity.tsx';
import type { PictureName } from './pane.tsx';
import { PinShape } from './pin-shape.tsx';
import type { Words } from './words.ts';

const bar = (kind: string, text = ''): ReactNode => <span className={`chart-bar ${kind}`}>{text}</span>;
const drawn = (shape: ReactNode): ReactNode => (
  <svg viewBox="-20 -10 40 20" className="drawn" aria-hidden="true">
    {shape}
  </svg>
);
const stroke = (kind: string): ReactNode => drawn(<path className={kind} d="M-18 6 18-6" />);
const TRIAL = {
  opens: drawn(<PinShape severity="critical" trial="opens" />),
  closes: drawn(<PinShape severity="critical" trial="closes" />),
};

const SAMPLES: Record<PictureName, Partial<Record<keyof Words['signs'], ReactNode>>> = {
  chart: {
    forecast: bar('work'),
    plan: <span className="chart-plan" />,
    late: bar('work late', '+5'),
    empty: bar('work empty'),
    cancelled: bar('cancelled'),
    coupled: <span className="chart-coupling" />,
    workshop: bar('workshop'),
    defect: bar('defect', '!'),
    selected: bar('work in-focus'),
    ...TRIAL,
  },
  diagram: {
    actual: stroke('run actual'),
    forecast: stroke('run forecast'),
    plan: stroke('run plan'),
    cancelled: stroke('run cancelled'),
    other: drawn(<g className="faint">{<path className="run actual" d="M-18 6 18-6" />}</g>),
    blockage: drawn(<rect className="closed-area" x={-18} y={-7} width={36} height={14} />),
    ...TRIAL,
  },
  map: {
    train: drawn(<path className="trains" d="M4 0-4 3v-6z" />),
    late: drawn(<path className="trains late" d="M6 0-6 5v-10z" />),
    blockage: stroke('closed-track'),
    selected: drawn(<circle className="ring" r={8} />),
  },
};

export function Legend({ id, name, words }: { id: string; name: PictureName; words: Words }): ReactNode {
  return (
    <div id={id} popover="auto" className="picture-legend">
      <h3>
        {words.legend}: {words[name]}
      </h3>
      <ul>
        {Object.entries(SAMPLES[name]).map(([sign, sample]) => (
          <li key={sign}>
            <span className="sample" aria-hidden="true">
              {sample}
            </span>
            {words.signs[sign as keyof Words['signs']]}
          </li>
        ))}
      </ul>
      <p className="severities">
        <SeverityMark severity="critical" named />
        <SeverityMark severity="major" named />
        <SeverityMark severity="minor" named />
      </p>
      <small>{name === 'chart' ? words.chartKeys : words.drawingKeys}</small>
    </div>
  );
}
