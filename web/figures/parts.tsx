import { type ReactNode, useId } from 'react';

export function Card(props: { title: string; wide?: boolean; children: ReactNode }): ReactNode {
  const heading = useId();
  return (
    <section className={`figure-card ${props.wide ? 'wide' : ''}`} aria-labelledby={heading}>
      <h3 id={heading}>{props.title}</h3>
      {props.children}
    </section>
  );
}

/** A figure for the whole period. With a `mark` it is also the legend of what is drawn in that class. */
export type Total = readonly [value: string, label: string, mark?: string];

export function inWords(totals: readonly Total[]): string {
  return totals.map(([value, label]) => `${value} ${label}`).join(' · ');
}

export function Totals({ totals }: { totals: readonly Total[] }): ReactNode {
  return (
    <ul className="totals">
      {totals.map(([value, label, mark]) => (
        <li key={label}>
          {mark && <i className={`mark ${mark}`} />} <b>{value}</b> {label}
        </li>
      ))}
    </ul>
  );
}

interface BarProps {
  /** By class. */
  readonly parts: Readonly<Record<string, number>>;
  /** What would fill its cell. */
  readonly whole: number;
}

/** It only repeats the figures of its row. */
export function Bar({ parts, whole }: BarProps): ReactNode {
  return (
    <span className="bar" aria-hidden="true">
      {Object.entries(parts).map(
        ([mark, part]) =>
          part > 0 && <i key={mark} className={mark} style={{ width: `${(100 * part) / whole}%` }} />,
      )}
    </span>
  );
}
