import { type ReactNode, useMemo } from 'react';
import { stationName } from '../incidents/titles.ts';
import { useWords } from '../language.ts';
import { departureFrom, forecast } from '../pictures/forecast.ts';
import { useLive } from '../state/live.ts';
import { Causes } from './causes.tsx';
import { Conflicts, Heading, Link, Part, Timed } from './parts.tsx';
import { Stabling } from './stock.tsx';
import { WORDS } from './words.ts';

const ROWS = 15;

export function StationDetail({ id }: { id: string }): ReactNode {
  const words = useWords(WORDS);
  const trips = useLive((live) => live.trips);
  const stations = useLive((live) => live.stations);
  const minute = useLive((live) => Math.floor(live.now / 60) * 60);
  const departures = useMemo(
    () =>
      [...trips]
        .filter(([, trip]) => trip.stations.includes(id))
        .flatMap(([key, trip]) =>
          trip.stations.slice(0, -1).flatMap((station, call) => {
            const time = forecast(trip, departureFrom(call));
            return station === id && time >= minute && !trip.passes?.includes(call)
              ? { key, trip, call, time }
              : [];
          }),
        )
        .sort((a, b) => a.time - b.time)
        .slice(0, ROWS),
    [trips, id, minute],
  );
  const platforms = stations.get(id)?.platforms?.length;
  return (
    <>
      <Heading
        kind={[words.station, id, platforms && words.platforms(platforms)].filter(Boolean).join(' · ')}
        title={stationName({ stations }, id)}
      />
      <Causes kind="station" id={id} />
      <Conflicts />
      <Stabling id={id} />
      <Part title={words.departures}>
        {departures.length === 0 && <p className="quiet">{words.noWork}</p>}
        <table>
          <tbody>
            {departures.map(({ key, trip, call, time }) => (
              <tr key={`${key} ${call}`}>
                <td>
                  <Timed planned={trip.planned[departureFrom(call)]} forecast={time} />
                </td>
                <td>
                  <Link kind="trip" id={key} />
                </td>
                <td className="place">
                  {stationName({ stations }, trip.stations[trip.stations.length - 1])}{' '}
                  {trip.cancelled?.includes(call) && <span className="critical">{words.cancelled}</span>}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Part>
    </>
  );
}
