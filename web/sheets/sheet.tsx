import { type ReactNode, useEffect, useId, useState } from 'react';
import { useClock, useWords } from '../language.ts';
import { type Live, useLive } from '../state/live.ts';
import { WORDS } from './words.ts';
import './sheets.css';

const REFRESH_MILLISECONDS = 2000;

/** The railway every few seconds. A sheet has thousands of cells, and frames come many times a second. */
export function useSnapshot(): Live {
  const [live, setLive] = useState(useLive.getState);
  const connection = useLive((state) => state.connection);
  const past = useLive((state) => state.past);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each time in the past is shown at once
  useEffect(() => {
    const refresh = (): void => setLive(useLive.getState());
    refresh();
    const timer = connection === 'live' ? window.setInterval(refresh, REFRESH_MILLISECONDS) : undefined;
    return () => clearInterval(timer);
  }, [connection, past]);
  return live;
}

/** Writes a time, with its day unless that is today. */
export function useWhen(now: number): (seconds: number) => string {
  const clock = useClock();
  const today = clock.day(now);
  return (seconds) => {
    const day = clock.day(seconds);
    return day === today ? clock.time(seconds) : `${day} ${clock.time(seconds)}`;
  };
}

/** A page to read or print, headed by how far it can be trusted. */
export function Sheet(props: {
  title: string;
  live: Live;
  tools?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const { title, live, tools, children } = props;
  const { connection, status, now, trips } = live;
  const words = useWords(WORDS);
  const clock = useClock();
  const doubts = [
    connection === 'lost' && words.lost,
    connection === 'past' && words.past,
    !status && words.noData,
    status && (!status.ready || status.stale) && words.incomplete,
    status && trips.size === 0 && words.noTrips,
  ];
  return (
    <article className="sheet panel" aria-label={title}>
      <div className="sheet-title">
        <h2>{title}</h2>
        {now > 0 && <p>{words.asOf(`${clock.day(now)} ${clock.time(now)}`, clock.timeZone)}</p>}
        {status?.simulated && <span className="badge">{words.simulated}</span>}
        <div className="sheet-tools">
          {tools}
          <button type="button" onClick={() => window.print()}>
            {words.print}
          </button>
        </div>
      </div>
      {doubts.map(
        (doubt) =>
          doubt && (
            <p key={doubt} className="warning">
              {doubt}
            </p>
          ),
      )}
      {status && children}
    </article>
  );
}

export type Row = readonly [key: string, ...cells: ReactNode[]];

/** `headings` has the table's title, and then those of its columns. */
export function SheetTable(props: {
  headings: readonly string[];
  rows: readonly Row[];
  widths?: readonly string[];
}): ReactNode {
  const [title, ...columns] = props.headings;
  const words = useWords(WORDS);
  const id = useId();
  return (
    <section>
      <h3>
        <span id={id}>{title}</span> {props.rows.length > 0 && props.rows.length}
      </h3>
      {props.rows.length === 0 ? (
        <p className="quiet">{words.none}</p>
      ) : (
        <table aria-labelledby={id} style={props.widths && { tableLayout: 'fixed' }}>
          <thead>
            <tr>
              {columns.map((column, index) => (
                <th key={column} style={{ width: props.widths?.[index] }}>
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {props.rows.map(([key, ...cells]) => (
              <tr key={key}>
                {columns.map((column, index) => (
                  <td key={column}>{cells[index]}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
