import type { ReactNode } from 'react';
import type { Figures, Punctuality } from '../../domain/figures.ts';
import { useWords } from '../language.ts';
import { useNumbers } from './numbers.ts';
import { Card, inWords, type Total, Totals } from './parts.tsx';
import { type Scales, Trend } from './trend.tsx';
import { FIGURE_WORDS } from './words.ts';

/** Where the axis may start, in per cent. */
const FLOORS = [80, 60, 40, 20, 0];

/** The share of arrivals that were on time, through the period. */
export function PunctualityCard({ figures }: { figures: Figures }): ReactNode {
  const { windows, total } = figures;
  const words = useWords(FIGURE_WORDS);
  const { count, share } = useNumbers();
  if (total.arrivals === 0) {
    return (
      <Card title={words.punctuality} wide>
        <p className="warning">{words.noPunctuality}</p>
      </Card>
    );
  }

  const totalsOf = ({ arrivals, under3, under5 }: Punctuality): Total[] => [
    [share(under3, arrivals), words.under3, 'under3'],
    [share(under5, arrivals), words.under5, 'under5'],
    [count(arrivals), words.arrivals(arrivals)],
  ];
  const floor =
    FLOORS.find((each) => windows.every(({ arrivals, under3 }) => 100 * under3 >= each * arrivals)) ?? 0;
  const levels = [0, 1, 2, 3, 4].map((index) => floor + (index * (100 - floor)) / 4);

  /** It breaks where there were no arrivals, and is dotted into the running window. */
  function curve(kind: 'under3' | 'under5', { x, y, step }: Scales): ReactNode {
    const points = windows.map((window, index) =>
      window.arrivals > 0 ? `${x(index)} ${y((100 * window[kind]) / window.arrivals)}` : undefined,
    );
    const strokes = points.map((to, index) => (to && points[index - 1] ? `M${points[index - 1]}L${to}` : ''));
    return (
      <g key={kind} className={`curve ${kind}`}>
        <path d={strokes.slice(0, -1).join('')} />
        <path className="running" d={strokes.at(-1)} />
        <path
          strokeWidth={step < 8 ? 3 : 5}
          d={points.map((point) => (point ? `M${point}h0` : '')).join('')}
        />
      </g>
    );
  }

  return (
    <Card title={words.punctuality} wide>
      <Totals totals={totalsOf(total)} />
      <Trend
        name={words.punctuality}
        figures={figures}
        levels={levels.map((level) => [level, `${level}%`])}
        isBlank={({ arrivals }) => arrivals === 0}
        blank={words.noArrivals}
        describe={(window) => (window.arrivals > 0 ? inWords(totalsOf(window)) : words.noArrivals)}
        draw={(scales) => [curve('under5', scales), curve('under3', scales)]}
      />
    </Card>
  );
}
