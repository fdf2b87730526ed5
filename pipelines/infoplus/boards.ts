import type { StatedMoment, StatedUnit, Statement } from '../../domain/events/statements.ts';
import {
  CHANGE,
  changesOf,
  momentOf,
  platformOf,
  stationCode,
  unitNumber,
  unitType,
  wholeNumber,
} from './values.ts';
import type { Element } from './xml.ts';

/** The values of TreinStatus once the doors have opened, and once the train has left. */
const ARRIVED = ['3', '4', '5'];
const LEFT = ['5', 'VERTROKKEN'];

/** DAS: one arrival. */
export function readArrival(board: Element): Statement {
  const train = board.require('TreinAankomst');
  const arrived = ARRIVED.includes(train.text('TreinStatus') ?? '');
  const arrival = withState(momentOf(train, 'Aankomst'), train, CHANGE.arrivalCancelled, arrived);
  return {
    trip: train.requireText('TreinNummer'),
    date: board.requireText('RitDatum'),
    calls: [{ station: stationCode(board.require('RitStation')), arrival }],
  };
}

/** DVS up to version 6: one departure. */
export function readDeparture(board: Element): Statement {
  const train = board.require('Trein');
  const station = stationCode(board.require('RitStation'));
  const wings = train.all('TreinVleugel');
  const left = LEFT.includes(train.text('TreinStatus') ?? '');
  const departure = withState(momentOf(train, 'Vertrek'), train, CHANGE.departureCancelled, left);
  const stops = wings[0]?.all('StopStations', departure.cancelled ? 'gepland' : 'actueel')[0];
  const units = wings
    .flatMap((wing) => wing.all('MaterieelDeelDVS'))
    .filter(isTakenAlong)
    .map(
      (part): StatedUnit => ({
        unit: unitNumber(part.text('MaterieelNummer')),
        unitType: unitType(part.text('MaterieelSoort'), part.text('MaterieelAanduiding')),
        position: wholeNumber(part, 'MaterieelDeelVolgordeVertrek'),
        to: stationCode(part.all('MaterieelDeelEindBestemming', 'actueel')[0]),
      }),
    );
  const towards = stationCode(stops?.one('Station') ?? train.one('TreinEindBestemming'));
  return {
    trip: train.requireText('TreinNummer'),
    date: board.requireText('RitDatum'),
    calls: [{ station, departure, towards, units: units.filter(({ to }) => to !== station) }],
  };
}

/** DVS from version 7, which states only the current platform and numbers the units within their wing. */
export function readNewDeparture(board: Element): Statement {
  const train = board.require('trein');
  const station = stationCode(board.require('vertrekStation'));
  const wings = inOrder(train.all('vleugel'));
  const moment = {
    planned: train.requireText('vertrekTijd', 'gepland'),
    expected: train.text('vertrekTijd', 'actueel'),
    platform: platformOf(train.all('vertrekSpoor').flatMap((track) => track.all('spoor'))),
  };
  const left = LEFT.includes(train.text('status') ?? '');
  const units = wings
    .flatMap((wing) => inOrder(wing.all('materieelDeel')))
    .filter(isTakenAlong)
    .map(
      (part, index): StatedUnit => ({
        unit: unitNumber(part.text('nummer')),
        unitType: unitType(part.text('soort'), part.text('aanduiding')),
        position: part.text('inzetPositie') ? index + 1 : undefined,
        to: stationCode(part.one('actueelBestemming')),
      }),
    );
  return {
    trip: train.requireText('nummer'),
    date: board.requireText('ritDatum'),
    calls: [
      {
        station,
        departure: withState(moment, train, CHANGE.departureCancelled, left),
        towards: stationCode(wings[0]?.one('stopStations')?.one('station') ?? wings[0]?.one('bestemming')),
        units: units.filter(({ to }) => to !== station),
      },
    ],
  };
}

function inOrder(parts: Element[]): Element[] {
  const place = (part: Element): number => wholeNumber(part, 'inzetPositie') ?? 0;
  return parts.sort((a, b) => place(a) - place(b));
}

function isTakenAlong(part: Element): boolean {
  return !changesOf(part).some((change) => change === CHANGE.leftBehind || change === CHANGE.removed);
}

/** A train that is not tracked "leaves" by the clock, so its times say nothing. */
function withState(moment: StatedMoment, train: Element, cancellation: string, done: boolean): StatedMoment {
  const changes = changesOf(train);
  if (changes.includes(cancellation) || changes.includes(CHANGE.trainCancelled))
    return { ...moment, cancelled: true };
  if (changes.includes(CHANGE.notLive)) return { ...moment, expected: undefined };
  return done ? { ...moment, happened: true } : moment;
}
