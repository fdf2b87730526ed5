import type { EventOf } from '../../domain/events/schemas.ts';
import { sameData } from '../../domain/facts/subjects.ts';
import { Refusal } from '../../domain/refusal.ts';
import { DAY } from '../../domain/time.ts';
import type { Faults } from './faults.ts';
import type { Clocks, Moment } from './moments.ts';
import { Names } from './names.ts';
import { readCount, readYesOrNo } from './quantities.ts';
import { type Row, readId } from './row.ts';
import { eventOf, type Subject, Subjects } from './subjects.ts';
import type { Surroundings } from './surroundings.ts';
import type { Tables } from './tables.ts';

interface Call {
  readonly place: string;
  readonly station: string;
  readonly arrival?: Moment;
  readonly departure?: Moment;
  readonly platform?: string;
  readonly pass?: boolean;
  readonly reverses?: boolean;
}

/** One with no `date` among its fields runs every day. */
export type Trip = Subject<Call>;

export function readTrips(tables: Tables, around: Surroundings, faults: Faults): Trip[] {
  const trips = new Subjects<Call>();
  const ids = new Names('a trip');
  const station = around.stations.reader();

  function tripOf(row: Row, first: Moment | undefined): Trip {
    const number = row.read('number', readId);
    const trip = row.read('trip', ids.any) ?? row.read('number', ids.any) ?? row.lacks('trip');
    const date = row.date();
    if (!date && first?.date)
      throw new Refusal('times with a date need a date column too, for the service day');
    around.trips.add(trip, number);
    return trips.about(`${date}/${trip}`, row).state(row, {
      trip,
      date,
      number,
      line: row.read('line', readId),
      empty: row.read('empty', readYesOrNo),
      seatsNeeded: row.read('seatsNeeded', readCount),
      continues: row.read('continues', readId),
    });
  }

  faults.each(tables.rows('timetable'), (row) => {
    const [arrival, departure] = [row.moment('arrival'), row.moment('departure')];
    const { parts } = tripOf(row, arrival ?? departure ?? row.lacks('departure'));
    const at = row.need('station', station);
    const last = parts.at(-1);
    if (last?.station === at) throw new Refusal(`the trip is at ${at} already, in ${last.place}`);
    parts.push({
      place: row.place,
      station: at,
      arrival,
      departure,
      platform: row.read('platform', around.platformsOf(at).any),
      pass: row.read('pass', readYesOrNo),
      reverses: row.read('reverses', readYesOrNo),
    });
  });
  function addWhole(row: Row, mayRepeat: boolean): void {
    const departure = row.moment('departure') ?? row.lacks('departure');
    const { parts, place, fields } = tripOf(row, departure);
    const calls = [
      { place, station: row.need('from', station), departure },
      { place, station: row.need('to', station), arrival: row.moment('arrival') ?? row.lacks('arrival') },
    ];
    if (parts.length === 0) parts.push(...calls);
    else if (!mayRepeat || !sameData(parts, calls))
      throw new Refusal(
        `trip ${fields.trip} is also in ${place}${mayRepeat ? ', with other stations or times' : ''}`,
      );
  }
  faults.each(tables.rows('trips'), (row) => addWhole(row, false));

  // A duty's row defines its trip only if nothing else does. Coupled duties repeat it.
  const defining: Row[] = [];
  faults.each(tables.rows('duties with times'), (row) => {
    const name = row.read('trip', readId) ?? row.need('number', readId);
    if (around.trips.all(name).length === 0) defining.push(row);
  });
  faults.each(defining, (row) => addWhole(row, true));
  return [...trips.values()];
}

/** A time that lies over 12 hours before the one ahead of it is past midnight. */
export function tripOn(
  date: string,
  { fields, parts }: Trip,
  clocks: Clocks,
  faults: Faults,
): EventOf<'trip.set'> | undefined {
  let days = 0;
  let before = -Infinity;
  let latest = -Infinity;
  function write(moment: Moment | undefined): string | undefined {
    if (!moment) return undefined;
    if (!moment.date) {
      if (moment.clock + days * DAY < before - DAY / 2) days++;
      if (moment.clock + days * DAY < before)
        throw new Refusal(`this time of trip ${fields.trip} is before the one ahead of it`);
      before = moment.clock + days * DAY;
    }
    const time = clocks.time(moment.date ? moment : { ...moment, clock: before }, date);
    // The hour that summer time skips must not make a trip run backwards.
    latest = moment.date ? time : Math.max(latest, time);
    return clocks.write(latest, moment.offset);
  }
  const calls = parts.map(({ place, ...call }) =>
    faults.attempt(place, () => ({
      ...call,
      arrival: write(call.arrival),
      departure: write(call.departure),
    })),
  );
  return calls.includes(undefined) ? undefined : eventOf('trip.set', { ...fields, date, calls });
}
