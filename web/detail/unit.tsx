import type { ReactNode } from 'react';
import { stationName } from '../incidents/titles.ts';
import { useClock, useWords } from '../language.ts';
import { History } from '../past/story.tsx';
import { whereabouts, workOf } from '../pictures/whereabouts.ts';
import { useLive } from '../state/live.ts';
import { Causes } from './causes.tsx';
import { Conflicts, Heading, Link, Part, Timed } from './parts.tsx';
import { Kilometres } from './stock.tsx';
import { WORDS } from './words.ts';

const ROWS = 20;

export function UnitDetail({ id }: { id: string }): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  const live = useLive();
  const { unitType, seats, length } = live.units.get(id) ?? {};
  const { station, towards } = whereabouts(live, id, live.now);
  const work = workOf(live.trips, id).filter(({ end }) => end > live.now);
  const visits = [...live.appointments].filter(([, { unit, end }]) => unit === id && end > live.now);
  const name = (of: string): string => stationName(live, of);
  const place = station && (towards ? words.between(name(station), name(towards)) : words.at(name(station)));
  return (
    <>
      <Heading
        kind={[unitType, seats && `${seats} ${words.seats}`, length && `${Math.round(length)} m`]
          .filter(Boolean)
          .join(' · ')}
        title={`${words.unit} ${id}`}
      >
        <p>{place ?? words.nowhere}</p>
      </Heading>
      <Causes kind="unit" id={id} />
      <Conflicts />
      <Kilometres id={id} />
      {visits.length > 0 && (
        <Part title={words.workshop}>
          {visits.map(([key, visit]) => (
            <p key={key}>
              <Link kind="station" id={visit.station} /> {clock.day(visit.start)},{' '}
              {words.period(clock.time(visit.start), clock.time(visit.end))}
            </p>
          ))}
        </Part>
      )}
      <Part title={words.work}>
        {work.length === 0 && <p className="quiet">{words.noWork}</p>}
        <table>
          <tbody>
            {work.slice(0, ROWS).map(({ key, piece, from, to, start, plannedStart }) => (
              <tr key={`${key} ${piece.duty} ${piece.from}`}>
                <td>
                  <Timed planned={plannedStart} forecast={start} />
                </td>
                <td>
                  <Link kind="trip" id={key} />
                </td>
                <td className="place">
                  {name(from)} – {name(to)}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Part>
      <History of="unit" id={id} />
    </>
  );
}
