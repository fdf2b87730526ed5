import { Engine } from '../../domain/engine.ts';
import { parseEvent } from '../../domain/events/parse.ts';
import { addDays, MINUTE, toSeconds } from '../../domain/time.ts';

export const DATE = '2027-01-04';

/** `08:27` on the first day, or `08:27+1` on the day after. */
export function time(written) {
  const [clock, days = 0] = written.split('+');
  return `${addDays(DATE, Number(days))}T${clock.padEnd(8, ':00')}+01:00`;
}

export const seconds = (written) => toSeconds(time(written));

const duration = (written) => Number.parseFloat(written) * (written.endsWith('min') ? MINUTE : 1);

/** `UT 08:00, BKL 08:11-08:12 p2, AC 08:19 pass`: a station, its times, and a platform or a pass. */
function callsOf(timetable) {
  return timetable.split(', ').map((call) => {
    const [station, times, note] = call.split(' ');
    const [arrival, departure = arrival] = times.split('-').map(time);
    return {
      station,
      arrival,
      departure,
      ...(note === 'pass' ? { pass: true } : { platform: note?.slice(1) }),
    };
  });
}

/** An engine, and words for feeding it. Every event is stamped with the time of the last `at`. */
class Railway {
  /** The outcomes and changes of the latest step. */
  last;
  #stamp = '05:00';
  #minTurnaround;

  constructor({ minTurnaround, ...settings }, rules) {
    this.engine = new Engine(settings, rules);
    this.#minTurnaround = minTurnaround && duration(minTurnaround);
  }

  /** Stamps the events that follow. The clock moves only with them. */
  at(stamp) {
    this.#stamp = stamp;
    return this;
  }

  tick(now) {
    this.last = this.engine.tick(seconds(now));
    return this.at(now);
  }

  sweep(now) {
    this.tick(now);
    this.last = this.engine.sweep(seconds(now));
    return this;
  }

  event(type, fields) {
    return parseEvent({ type, at: time(this.#stamp), date: DATE, ...fields });
  }

  send(type, fields) {
    this.last = this.engine.submit([{ event: this.event(type, fields) }], seconds(this.#stamp));
    return this;
  }

  station(station, fields) {
    return this.send('station.set', { station, minTurnaround: this.#minTurnaround, ...fields });
  }

  trip(trip, timetable, fields) {
    const calls = callsOf(timetable);
    for (const { station } of calls) {
      if (this.#minTurnaround && !this.engine.railway.facts.stations.get(station)) this.station(station);
    }
    return this.send('trip.set', { trip, calls, ...fields });
  }

  /** A leg is a trip's id, or the whole of its fields. */
  duty(duty, legs, fields) {
    return this.send('duty.set', {
      duty,
      legs: legs.map((leg) => (leg.trip ? leg : { trip: leg })),
      ...fields,
    });
  }

  /** A trip with a duty of its own, of the same name. */
  train(trip, timetable, fields) {
    return this.trip(trip, timetable).duty(trip, [trip], fields);
  }

  delay(trip, delay, fields) {
    return this.send('trip.delayed', { trip, delay: duration(delay), ...fields });
  }

  /** Actuals are known when they happen. */
  arrive(trip, call, when, fields) {
    return this.at(when).send('trip.arrived', { trip, call, time: time(when), ...fields });
  }

  depart(trip, call, when, fields) {
    return this.at(when).send('trip.departed', { trip, call, time: time(when), ...fields });
  }

  cancel(trip, fields) {
    return this.send('trip.cancelled', { trip, ...fields });
  }

  retime(trip, call, departure, fields) {
    return this.send('trip.retimed', { trip, call, departure: time(departure), ...fields });
  }

  /** Blocks `BKL-AC`, or closes `BKL`. */
  block(where, { start = '05:00', end, ...fields } = {}) {
    const [from, to] = where.split('-');
    return this.send('blockage.set', {
      blockage: 'tree',
      from,
      to,
      start: time(start),
      end: end && time(end),
      ...fields,
    });
  }

  defect(unit, effect, fields) {
    return this.send('defect.reported', { defect: 'brakes', unit, effect, ...fields });
  }

  /** `UT-ASD`. */
  section(between, fields) {
    const [from, to] = between.split('-');
    return this.send('section.set', { from, to, ...fields });
  }

  crew(crewDuty, legs) {
    return this.send('crew-duty.set', {
      crewDuty,
      legs: legs.map((leg) => (leg.trip ? leg : { trip: leg })),
    });
  }

  appointment(unit, station, start, end) {
    return this.send('maintenance.set', {
      maintenance: 'M1',
      unit,
      station,
      start: time(start),
      end: time(end),
    });
  }

  conflicts() {
    return this.engine.report().conflicts;
  }

  /** `late-turnaround 3020 3023 at ASD`, for each open conflict. */
  lines() {
    return this.conflicts().map(({ kind, trips, station, overdue }) =>
      [kind, ...trips, 'at', station, ...(overdue ? ['overdue'] : [])].join(' '),
    );
  }

  /** The late turnarounds, by the trip that must wait. */
  shortfalls() {
    const late = this.conflicts().filter(({ kind }) => kind === 'late-turnaround');
    return Object.fromEntries(late.map(({ trips, shortfall }) => [trips[1], `${shortfall / MINUTE} min`]));
  }

  unchecked() {
    return Object.fromEntries(this.engine.report().unchecked.map(({ kind, reason }) => [kind, reason]));
  }

  /** `opened late-turnaround` or `resolved late-turnaround`, for each change of the latest step. */
  changes() {
    return this.last.changes.map(({ change, reason, conflict }) => `${reason ?? change} ${conflict.kind}`);
  }

  /** `applied` or `rejected: why`, for each outcome of the latest step. */
  outcomes() {
    return this.last.outcomes.map(({ status, reason }) => (reason ? `${status}: ${reason}` : status));
  }
}

export const railway = (settings = {}, rules = undefined) => new Railway(settings, rules);

/** Unit 9547 runs out and back, with 10 minutes at ASD, of which it needs 6. */
export const outAndBack = (settings = {}, rules = undefined) =>
  railway({ minTurnaround: '6 min', ...settings }, rules)
    .trip('3020', 'UT 08:00, BKL 08:11, ASD 08:27')
    .trip('3023', 'ASD 08:37, BKL 08:53, UT 09:04')
    .duty('A1', ['3020', '3023'], { unit: '9547' });
