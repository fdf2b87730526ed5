import { type ReactNode, useState } from 'react';
import type { Figures, Punctuality } from '../../domain/figures.ts';
import { stationName } from '../incidents/titles.ts';
import { useWords } from '../language.ts';
import { useLive } from '../state/live.ts';
import { select } from '../state/view.ts';
import { useNumbers } from './numbers.ts';
import { Bar, Card } from './parts.tsx';
import { FIGURE_WORDS } from './words.ts';

const SHOWN = 6;
/** One late train out of one would otherwise head the list. */
const LEAST_ARRIVALS = 5;

interface Props {
  readonly title: string;
  readonly heading: string;
  /** Least punctual first. */
  readonly rows: readonly (Punctuality & { readonly id: string | null; readonly name: ReactNode })[];
}

function Ranking({ title, heading, rows }: Props): ReactNode {
  const words = useWords(FIGURE_WORDS);
  const { count, share } = useNumbers();
  const [isWhole, setWhole] = useState(false);
  const isThin = ({ arrivals }: Punctuality): boolean => arrivals < LEAST_ARRIVALS;
  const ranked = rows.toSorted((a, b) => Number(isThin(a)) - Number(isThin(b)));
  return (
    <Card title={title}>
      <table>
        <thead>
          <tr>
            <th>{heading}</th>
            <td className="bars" />
            {words.columns.map((column) => (
              <th key={column} className="number">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {ranked.slice(0, isWhole ? undefined : SHOWN).map(({ id, name, arrivals, under3, under5 }) => (
            <tr key={id}>
              <th scope="row">{name}</th>
              <td className="bars">
                <Bar parts={{ under3, under5: under5 - under3, late: arrivals - under5 }} whole={arrivals} />
              </td>
              <td className="number">{share(under3, arrivals)}</td>
              <td className="number">{share(under5, arrivals)}</td>
              <td className="number">{count(arrivals)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="reading">
        {rows.length > SHOWN && (
          <button type="button" className="link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
            {isWhole ? words.fewer : words.all(rows.length)}
          </button>
        )}
        {rows.some(isThin) && <span className="quiet">{words.few(LEAST_ARRIVALS)}</span>}
        <span className="quiet" aria-hidden="true">
          <i className="mark late" /> {words.late}
        </span>
      </p>
    </Card>
  );
}

export function Rankings({ figures }: { figures: Figures }): ReactNode {
  const words = useWords(FIGURE_WORDS);
  const stations = useLive((live) => live.stations);
  const link = (id: string): ReactNode => (
    <button type="button" className="link" onClick={() => select({ kind: 'station', id })}>
      {stationName({ stations }, id)}
    </button>
  );
  return (
    <>
      <Ranking
        title={words.lines}
        heading={words.line}
        rows={figures.lines.map((row) => ({ ...row, id: row.line, name: row.line ?? words.noLine }))}
      />
      <Ranking
        title={words.stations}
        heading={words.station}
        rows={figures.stations.map((row) => ({ ...row, id: row.station, name: link(row.station) }))}
      />
    </>
  );
}
