import type { ReactNode } from 'react';
import type { Figures, TypeDefects } from '../../domain/figures.ts';
import { useWords } from '../language.ts';
import { WORDS } from '../pictures/words.ts';
import { useNumbers } from './numbers.ts';
import { Bar, Card, inWords, type Total, Totals } from './parts.tsx';
import { FIGURE_WORDS } from './words.ts';

const EFFECTS = ['immobile', 'out-of-service', 'not-leading', 'none'] as const;

export function DefectsCard({ figures: { unitTypes } }: { figures: Figures }): ReactNode {
  const words = useWords(FIGURE_WORDS);
  const names = { ...useWords(WORDS).effects, none: words.noEffect };
  const { count } = useNumbers();
  const totalsOf = (rows: readonly TypeDefects[]): Total[] =>
    EFFECTS.flatMap((effect): Total[] => {
      const sum = rows.reduce((all, { effects }) => all + effects[effect], 0);
      return sum > 0 ? [[count(sum), names[effect].toLowerCase(), effect]] : [];
    });
  return (
    <Card title={words.defects}>
      {unitTypes.length === 0 ? (
        <p className="quiet">{words.noDefects}</p>
      ) : (
        <>
          <Totals totals={totalsOf(unitTypes)} />
          <table>
            <thead className="visually-hidden">
              <tr>
                <th>{words.unitType}</th>
                <th>{words.reported}</th>
                <th>{words.effect}</th>
              </tr>
            </thead>
            <tbody>
              {unitTypes.map((row) => (
                <tr key={row.unitType}>
                  <th scope="row">{row.unitType ?? words.noType}</th>
                  <td className="number">{count(row.defects)}</td>
                  <td className="bars long" title={inWords(totalsOf([row]))}>
                    <Bar
                      parts={Object.fromEntries(EFFECTS.map((effect) => [effect, row.effects[effect]]))}
                      whole={unitTypes[0].defects}
                    />
                    <span className="visually-hidden">{inWords(totalsOf([row]))}</span>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </>
      )}
    </Card>
  );
}
