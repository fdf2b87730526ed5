import { parseEvent } from '../../domain/events/parse.ts';
import type { Event, EventOf } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { DAY, type Seconds, toIso } from '../../domain/time.ts';
import type { PlannedTrip } from '../../domain/timetable.ts';
import type { RealtimeKeys } from '../gtfs/keys.ts';
import { readClock, writeClock } from '../gtfs/row.ts';
import { type Stamp, stamped } from './claims.ts';
import { LATEST_TIME, type TripUpdate } from './feed.ts';
import { type MatchedTrip, matchCalls } from './match-calls.ts';
import { type Plan, startDateOf } from './match-trip.ts';

const ADDED = 1;
const DUPLICATED = 6;
const NEW = 8;

/** A trip that only the feed knows, with the events that bring it into the plan. */
export interface ExtraTrip {
  readonly match: MatchedTrip;
  readonly events: Event[];
}

export function isExtra({ trip }: TripUpdate): boolean {
  return [ADDED, DUPLICATED, NEW].includes(trip.scheduleRelationship ?? 0);
}

/** The stand-in duty of a trip that a feed has added. */
const extraDuty = (trip: string): string => `added:${trip}`;

/** The trip that an ADDED, NEW or DUPLICATED update describes, or why there is none. */
export function extraTrip(update: TripUpdate, plan: Plan, stamp: Stamp): ExtraTrip | string {
  const { tripId = '', scheduleRelationship } = update.trip;
  const isPlanned = (id: string): boolean => [...plan.keys.values()].some((day) => day.calls.has(id));
  // Before there was DUPLICATED, a copy was ADDED under the id of its original.
  if (scheduleRelationship === DUPLICATED || (isPlanned(tripId) && update.trip.startTime))
    return copyOf(update, plan, stamp, isPlanned);
  if (!tripId) return 'is added without a trip_id';
  return listedTrip(isPlanned(tripId) ? `${tripId}~2` : tripId, update, plan, stamp);
}

function copyOf(
  update: TripUpdate,
  plan: Plan,
  stamp: Stamp,
  isPlanned: (id: string) => boolean,
): ExtraTrip | string {
  // Some feeds leave out trip_properties, and put the copy's start in the descriptor.
  const own = { ...update.trip, tripId: undefined, ...update.tripProperties };
  const start = readClock(own.startTime ?? '');
  if (start === undefined) return 'is duplicated without a start_time';
  const original = plan.timetable.instances(update.trip.tripId ?? '').find(({ date }) => plan.keys.has(date));
  if (!original) return 'is a copy of a trip that is not in the plan';
  const date = startDateOf(own) ?? nearestDay(plan, stamp.at - start);
  const day = plan.keys.get(date);
  if (!day) return 'is added on a day that is not loaded';

  const trip = own.tripId && !isPlanned(own.tripId) ? own.tripId : `${original.trip}@${writeClock(start)}`;
  const shift = day.start + start - original.times[1];
  const times = original.times.map((time) => time + shift);
  const keys = plan.keys.get(original.date);
  const match = matchCalls({ ...original, times }, update.stopTimeUpdate ?? [], keys);
  const planned = { trip, date, stations: original.stations, times };
  const line = keys?.routes.get(original.trip)?.lineName;
  const isKnown = plan.timetable
    .instances(trip)
    .some((each) => each.date === date && each.times[1] === times[1]);
  return { match: { ...match, planned }, events: isKnown ? [] : setTrip({ ...match, planned }, line, stamp) };
}

/** Its plan is what the feed first said. It keeps the calls that the feed drops, and gains those that it adds. */
function listedTrip(trip: string, update: TripUpdate, plan: Plan, stamp: Stamp): ExtraTrip | string {
  const updates = update.stopTimeUpdate ?? [];
  const timed = updates.flatMap(({ stopId = '', arrival, departure }) => {
    const [comes, goes] = [arrival, departure].map((event) => event?.time && event.time - (event.delay ?? 0));
    const time = comes || goes;
    if (time && Math.max(time, goes ?? 0) > LATEST_TIME)
      throw new Refusal('times must be in seconds since 1970');
    return time ? { stopId, times: [time, goes || time] } : [];
  });
  const begins = timed[0]?.times[0] ?? stamp.at;
  const stated = startDateOf(update.trip);
  const known = plan.timetable
    .instances(trip)
    .find(({ date, times }) => (stated ? date === stated : Math.abs(times[0] - begins) < DAY / 2));
  const date = known?.date ?? stated ?? nearestDay(plan, begins - DAY / 2);
  const day = plan.keys.get(date);
  if (!day) return 'is added on a day that is not loaded';

  const listed = timed.flatMap(({ stopId, times }) => {
    const station = day.stops.get(stopId)?.station.id;
    return station ? { station, times } : [];
  });
  if (known) {
    const match = matchCalls(known, updates, day);
    if (
      !match.strays.some(
        ({ stopId = '' }) => timed.some((call) => call.stopId === stopId) && day.stops.has(stopId),
      )
    )
      return { match, events: [] };
    const resumes = known.stations.indexOf(listed[0].station);
    const behind = known.stations
      .map((station, call) => ({ station, times: known.times.slice(2 * call, 2 * call + 2) }))
      .filter(({ times }, call) => (resumes < 0 ? times[1] <= stamp.at : call < resumes));
    listed.unshift(...behind);
  }
  if (listed.length < 2) return 'is added with fewer than two known stops that have a time';
  let clock = 0;
  const times = listed
    .flatMap((call) => call.times)
    .map((time) => {
      clock = Math.max(clock, time);
      return clock;
    });
  const match = matchCalls(
    { trip, date, stations: listed.map(({ station }) => station), times },
    updates,
    day,
  );
  return { match, events: setTrip(match, lineOf(update.trip.routeId, day), stamp) };
}

function setTrip({ planned, calls: keys }: MatchedTrip, line: string | undefined, stamp: Stamp): Event[] {
  const { trip, date, stations, times } = planned;
  const calls = stations.map((station, call): EventOf<'trip.set'>['calls'][number] => ({
    station,
    arrival: toIso(times[2 * call]),
    departure: toIso(times[2 * call + 1]),
    platform: keys?.[call].platform,
    pass: keys?.[call].pass || undefined,
  }));
  return [
    stamped({ type: 'trip.set', trip, date, line, calls }, stamp),
    stamped({ type: 'duty.set', duty: extraDuty(trip), date, standIn: true, legs: [{ trip }] }, stamp),
  ].map(parseEvent);
}

function lineOf(route: string | undefined, day: RealtimeKeys): string | undefined {
  return route ? [...day.routes.values()].find((each) => each.route === route)?.lineName : undefined;
}

/** The loaded day that starts nearest to a time, within a day. */
function nearestDay({ keys }: Plan, start: Seconds): string {
  const distance = ([, day]: [string, RealtimeKeys]): Seconds => Math.abs(day.start - start);
  return (
    [...keys].filter((day) => distance(day) < DAY).sort((a, b) => distance(a) - distance(b))[0]?.[0] ?? ''
  );
}

/** Takes out an added trip that has left the feed, unless it was on its last hop and so has simply ended. */
export function removeExtra(planned: PlannedTrip, { timetable }: Plan, stamp: Stamp): Event[] {
  const { trip, date, times } = planned;
  const duty = extraDuty(trip);
  const isOwn = timetable
    .dutiesOn(planned)
    .some((each) => each.duty === duty && each.source === stamp.source);
  if (!isOwn || times[times.length - 3] <= stamp.at) return [];
  return [
    stamped({ type: 'duty.removed', duty, date }, stamp),
    stamped({ type: 'trip.removed', trip, date }, stamp),
  ];
}
