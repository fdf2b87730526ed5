import type { ReactNode } from 'react';
import type { Counts, Figures } from '../../domain/figures.ts';
import { useClock, useWords } from '../language.ts';
import { useLive } from '../state/live.ts';
import { roundAbove, useNumbers } from './numbers.ts';
import { Bar, Card, inWords, type Total, Totals } from './parts.tsx';
import { type Scales, Trend } from './trend.tsx';
import { FIGURE_WORDS } from './words.ts';

const CHANGES = ['opened', 'resolved', 'overtaken'] as const;

/** What opened stands beside what closed, so that a growing backlog shows as the taller bar. */
export function ConflictsCard({ figures }: { figures: Figures }): ReactNode {
  const { windows, total } = figures;
  const words = useWords(FIGURE_WORDS);
  const { count } = useNumbers();
  const unchecked = useLive((live) => live.status?.unchecked.length ?? 0);
  const totalsOf = (counts: Counts): Total[] =>
    CHANGES.map((kind) => [count(counts[kind]), words[kind], kind]);
  const top = roundAbove(
    Math.max(...windows.flatMap((each) => [each.opened, each.resolved + each.overtaken])),
  );
  const isBlank = (counts: Counts): boolean => counts.events === 0;

  function describe(counts: Counts): string {
    const changes = inWords(totalsOf(counts));
    if (!isBlank(counts)) return changes;
    return CHANGES.some((kind) => counts[kind] > 0) ? `${words.noEvents} · ${changes}` : words.noEvents;
  }

  function draw({ x, y, step }: Scales): ReactNode {
    const width = Math.min(24, 0.4 * step);
    const bar = (left: number, from: number, size: number): object => ({
      x: left,
      y: y(from + size),
      width,
      height: y(0) - y(size),
    });
    return windows.map(({ start, opened, resolved, overtaken }, index) => (
      <g key={start}>
        <rect className="opened" {...bar(x(index) - width, 0, opened)} />
        <rect className="resolved" {...bar(x(index), 0, resolved)} />
        <rect className="overtaken" {...bar(x(index), resolved, overtaken)} />
      </g>
    ));
  }

  return (
    <Card title={words.conflicts} wide>
      <Totals totals={totalsOf(total)} />
      <Trend
        name={words.conflicts}
        figures={figures}
        levels={[0, top / 2, top].map((level) => [level, count(level)])}
        isBlank={isBlank}
        blank={words.noEvents}
        describe={describe}
        draw={draw}
      />
      {unchecked > 0 && <small>{words.unchecked(unchecked)}</small>}
    </Card>
  );
}

export function TimeToResolveCard({ figures }: { figures: Figures }): ReactNode {
  const { mean, bands } = figures.timeToResolve;
  const words = useWords(FIGURE_WORDS);
  const { count } = useNumbers();
  const { duration } = useClock();
  const most = Math.max(...bands.map(({ resolved }) => resolved));

  function nameOf(from: number, to: number | undefined): string {
    if (to === undefined) return words.orMore(duration(from));
    return from === 0 ? words.under(duration(to)) : `${from / 60}–${to / 60} min`;
  }

  return (
    <Card title={words.timeToResolve}>
      {mean === null ? (
        <p className="quiet">{words.noneResolved}</p>
      ) : (
        <>
          <Totals totals={[[duration(mean), words.onAverage]]} />
          <table>
            <thead className="visually-hidden">
              <tr>
                <th>{words.openFor}</th>
                <th>{words.resolved}</th>
                <td />
              </tr>
            </thead>
            <tbody>
              {bands.map(({ from, resolved }, index) => (
                <tr key={from}>
                  <th scope="row">{nameOf(from, bands[index + 1]?.from)}</th>
                  <td className="number">{count(resolved)}</td>
                  <td className="bars long">
                    <Bar parts={{ resolved }} whole={most} />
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
