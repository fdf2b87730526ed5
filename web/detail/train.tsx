import type { ReactNode } from 'react';
import type { DrawnTrain, DrawnUnit, TripDetails } from '../../domain/desk/detail-types.ts';
import type { DeskTrip } from '../../domain/desk/types.ts';
import { stationName } from '../incidents/titles.ts';
import { useWords } from '../language.ts';
import { useLive } from '../state/live.ts';
import { Pending, useDetails } from './details.tsx';
import { Link, Part } from './parts.tsx';
import { STOCK_WORDS } from './stock-words.ts';
import { WORDS } from './words.ts';
import './stock.css';

/** Stands in for a length that is not known. */
const USUAL_METRES = 80;

const metresOf = ({ units }: DrawnTrain): number =>
  units.reduce((sum, { length = USUAL_METRES }) => sum + length, 0);

function Cab({ name, unit }: { name: string | undefined; unit: DrawnUnit }): ReactNode {
  const isFaulty = unit.faulty.some((cab) => cab === null || cab === name);
  return <span className={isFaulty ? 'cab faulty' : 'cab'}>{isFaulty ? `✕${name ?? ''}` : name}</span>;
}

function Train({ trip, train, scale }: { trip: DeskTrip; train: DrawnTrain; scale: number }): ReactNode {
  const words = { ...useWords(WORDS), ...useWords(STOCK_WORDS) };
  const stations = useLive((live) => live.stations);
  const trips = useLive((live) => live.trips);
  const { units, ordered, parts } = train;
  const [from, to] = [train.from, train.to].map((call) => stationName({ stations }, trip.stations[call]));
  const isMeasured = units.every(({ length }) => length !== undefined);
  const fateOf = ({ next }: DrawnUnit): string => {
    const onward = trips.get(next ?? '');
    const end = onward && stationName({ stations }, onward.stations[onward.stations.length - 1]);
    return onward && end ? words.goesOn(onward.number, end) : words.staysAt(to);
  };
  const faultOf = (cab: string | null, { front, rear }: DrawnUnit): string =>
    cab === null ? words.noCabLeads : words.faultyCab(cab, (front ?? rear) !== undefined);
  return (
    <figure className={ordered ? 'train' : 'train unordered'}>
      <figcaption>
        {from} – {to}
        {units.length > 0 && (
          <small> · {isMeasured ? `${Math.round(metresOf(train))} m` : words.lengthUnknown}</small>
        )}
      </figcaption>
      {units.length === 0 ? (
        <p className="critical">{words.noUnit}</p>
      ) : (
        <p className={ordered ? 'quiet' : 'major'}>{ordered ? `◀ ${words.direction}` : words.orderUnknown}</p>
      )}
      <ol aria-hidden>
        {units.map((unit) => (
          <li key={unit.duty} style={{ width: `${(100 * (unit.length ?? USUAL_METRES)) / scale}%` }}>
            <Cab name={unit.front} unit={unit} />
            <span className="body">
              <b>{unit.unit ?? unit.duty}</b>
              <small>{unit.unitType}</small>
            </span>
            <Cab name={unit.rear} unit={unit} />
          </li>
        ))}
      </ol>
      {units.map((unit) => (
        <p key={unit.duty}>
          {unit.unit ? <Link kind="unit" id={unit.unit} /> : words.noUnit} {unit.unitType}{' '}
          <small>
            {words.duty} {unit.duty}
          </small>
          {parts && ` · ${fateOf(unit)}`}
          {[...new Set(unit.faulty)].map((cab) => (
            <span key={cab} className="critical">
              {' · '}
              {faultOf(cab, unit)}
            </span>
          ))}
        </p>
      ))}
    </figure>
  );
}

/** A trip's train, drawn for each stretch or only for those that touch a `station`, and its drivers. */
export function Composition({ id, station }: { id: string; station?: string }): ReactNode {
  const words = { ...useWords(WORDS), ...useWords(STOCK_WORDS) };
  const { trips, stations, crewDuties } = useLive();
  const trip = trips.get(id);
  const answer = useDetails<TripDetails>('trips', id);
  if (!trip) return null;
  const { trains = [], drivers = [] } = answer.body ?? {};
  const shown = trains.filter(
    ({ from, to }) => !station || trip.stations.slice(from, to + 1).includes(station),
  );
  const scale = Math.max(2 * USUAL_METRES, ...shown.map(metresOf));
  return (
    <>
      <Part title={station ? `${words.composition} ${trip.number}` : words.composition}>
        <Pending answer={answer} />
        {answer.body && shown.length === 0 && <p>{words.cancelled}</p>}
        {shown.map((train) => (
          <Train key={train.from} trip={trip} train={train} scale={scale} />
        ))}
      </Part>
      {answer.body && !station && (
        <Part title={words.drivers}>
          {drivers.length === 0 && <p className="quiet">{words.noDrivers}</p>}
          {drivers.map(({ crewDuty, from, to }) => {
            const { start = Infinity, end = Infinity } =
              crewDuties.get(`${trip.date}/${crewDuty}`)?.absence ?? {};
            return (
              <p key={`${crewDuty} ${from}`}>
                {crewDuty}{' '}
                <small>
                  {[from, to].map((call) => stationName({ stations }, trip.stations[call])).join(' – ')}
                </small>
                {start < trip.planned[2 * to] && trip.planned[2 * from + 1] < end && (
                  <span className="critical"> {words.away}</span>
                )}
              </p>
            );
          })}
        </Part>
      )}
    </>
  );
}
