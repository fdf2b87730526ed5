import type { Event } from '../../domain/events/schemas.ts';

export const DATE = '2027-01-04';
export const at = (clock: string) => `${DATE}T${clock}:00+01:00`;

/** Unit 9547 goes out as 3020 and back as 3023. Its turn has 4 minutes to spare. */
export function shuttle(): Event[] {
  const known = { at: at('00:00'), date: DATE };
  const call = (station, clock) => ({ station, departure: at(clock) });
  return [
    { type: 'station.set', at: known.at, station: 'ASD', name: 'Amsterdam Centraal', minTurnaround: 360 },
    { type: 'unit-type.set', at: known.at, unitType: 'ICM4', carriages: 4 },
    { type: 'unit.set', at: known.at, unit: '9547', unitType: 'ICM4' },
    { type: 'unit.set', at: known.at, unit: '9548' },
    { type: 'trip.set', ...known, trip: '3020', calls: [call('UT', '08:00'), call('ASD', '08:27')] },
    { type: 'trip.set', ...known, trip: '3023', calls: [call('ASD', '08:37'), call('UT', '09:04')] },
    { type: 'duty.set', ...known, duty: 'A1', unit: '9547', legs: [{ trip: '3020' }, { trip: '3023' }] },
  ];
}

/** A delay of 3020, which leaves the turn short by all but 4 of its minutes. */
export function delay(minutes: number, fields: object = {}): Event {
  return { type: 'trip.delayed', at: at('07:55'), trip: '3020', date: DATE, delay: 60 * minutes, ...fields };
}

export const jsonLines = (events: readonly object[]) =>
  events.map((event) => `${JSON.stringify(event)}\n`).join('');

/** Headers that promise far more than follows, and other bytes that hold no event. */
export const BAD_MESSAGEPACK = [
  'ddffffffff',
  'dd01ffffff'.repeat(100),
  'dfffffffff',
  'dbffffffff',
  'c6ffffffff',
  '91'.repeat(100_000),
  '81a474797065',
  '8080',
].map((hex) => Buffer.from(hex, 'hex'));
