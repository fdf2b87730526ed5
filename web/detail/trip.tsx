import type { ReactNode } from 'react';
import type { DeskTrip } from '../../domain/desk/types.ts';
import { stationName } from '../incidents/titles.ts';
import { useWords } from '../language.ts';
import { History } from '../past/story.tsx';
import { arrivalAt, departureFrom, forecast } from '../pictures/forecast.ts';
import { useLive } from '../state/live.ts';
import { Causes } from './causes.tsx';
import { Conflicts, Heading, Link, Part, Timed } from './parts.tsx';
import { Composition } from './train.tsx';
import { WORDS } from './words.ts';

function Moment({ trip, moment, hop }: { trip: DeskTrip; moment: number; hop: number }): ReactNode {
  const words = useWords(WORDS);
  if (hop < 0 || hop === trip.stations.length - 1) return <td />;
  if (trip.cancelled?.includes(hop)) return <td className="critical">{words.cancelled}</td>;
  return (
    <td>
      <Timed planned={trip.planned[moment]} forecast={forecast(trip, moment)} />
      {moment <= trip.lastActual && <span className="quiet"> ✓</span>}
    </td>
  );
}

export function TripDetail({ id }: { id: string }): ReactNode {
  const words = useWords(WORDS);
  const trip = useLive((live) => live.trips.get(id));
  const stations = useLive((live) => live.stations);
  if (!trip) return <Heading kind={words.train} title={words.unknown} />;
  const stretch = (from: number, to: number): string =>
    [from, to].map((call) => stationName({ stations }, trip.stations[call])).join(' – ');
  const calls = trip.stations.map((station, call) => ({ station, call }));
  return (
    <>
      <Heading
        kind={[trip.empty ? words.emptyRun : words.train, trip.line, trip.date].filter(Boolean).join(' · ')}
        title={`${trip.number} ${stretch(0, calls.length - 1)}`}
      />
      <Causes kind="trip" id={id} />
      <Conflicts />
      <Composition id={id} />
      <Part title={words.calls}>
        <table>
          <thead>
            <tr>
              <th>{words.station}</th>
              <th>{words.arrival}</th>
              <th>{words.departure}</th>
            </tr>
          </thead>
          <tbody>
            {calls.map(({ station, call }) => (
              <tr key={call}>
                <td>
                  <Link kind="station" id={station} />{' '}
                  {trip.passes?.includes(call) && <small>{words.passes}</small>}
                </td>
                <Moment trip={trip} moment={arrivalAt(call)} hop={call - 1} />
                <Moment trip={trip} moment={departureFrom(call)} hop={call} />
              </tr>
            ))}
          </tbody>
        </table>
        <small>{words.callsHint}</small>
      </Part>
      <History of="trip" id={id} />
    </>
  );
}
