import type { EventOf } from '../../events/schemas.ts';
import { MAX_STATED_CALLS } from '../../events/statements.ts';
import { Refusal } from '../../refusal.ts';
import { type Seconds, toIso, toSeconds } from '../../time.ts';
import { NO_ALTERATIONS, withCancellation } from '../alterations.ts';
import { arrivalAt, datedKey, departureFrom } from '../calls.ts';
import { setDuty } from '../duties.ts';
import { sourced } from '../history.ts';
import type { Facts } from '../maps.ts';
import { NO_PROGRESS, timing, withTiming } from '../progress.ts';
import { type Applied, removedAt, sameData } from '../subjects.ts';
import { setTrip } from '../trips.ts';
import type { Sourced, Trip } from '../types.ts';
import { type Moment, momentsOf, newer, pack, SIDES, unpack } from './moments.ts';
import { sharesOf } from './shares.ts';
import { cancellerOf, type Stop, stopsOf } from './stops.ts';

type Stated = EventOf<'trip.stated'>;

/** A type that was only named gives way to any that is set. */
const ONLY_NAMED = toSeconds('1900-01-01');

/**
 * Keeps the newest statement of the whole trip and of each single moment, and makes the trip, its duties and its
 * reports anew from those. So the order in which statements arrive does not matter.
 */
export function stateTrip(facts: Facts, event: Stated, at: Seconds): Applied {
  const key = datedKey(event.date, event.trip);
  if (removedAt(facts, facts.trips, key) > at) return false;
  const old = facts.statements.get(key);
  const moments = momentsOf(event.calls, at);
  if (event.whole) requireSequence(moments);
  const journey = event.whole ? newer(unpack(old?.journey), moments) : unpack(old?.journey);
  const singles = event.whole ? unpack(old?.singles) : withSingles(unpack(old?.singles), moments);
  const packed = { journey: pack(journey), singles: pack(singles) };
  if (packed.journey === old?.journey && packed.singles === old.singles) return false;

  const newest = Math.max(at, old?.at ?? at);
  const stops = stopsOf(journey, singles);
  const known = facts.trips.get(key);
  // Single moments are only reports on a trip that the plan has from elsewhere.
  const isForeign = known && (old?.ownsTrip ? known.at > newest : !event.whole || known.at > newest);
  const ownsTrip = !isForeign && stops.length > 1;
  if (ownsTrip) setPlan(facts, event, stops, newest);
  const trip = facts.trips.get(key);
  if (trip) setReports(facts, key, trip, ownsTrip ? stops : along(trip, stops), sourced(event, at));
  const partial = journey.length === 0 && !isForeign;
  facts.statements.set(key, { at: newest, date: event.date, ...packed, ownsTrip, partial });
  return true;
}

function requireSequence(moments: readonly Moment[]): void {
  const early = moments.find(({ planned }, index) => planned < moments[index - 1]?.planned);
  if (early) throw new Refusal(`the ${early.side} at ${early.station} is before the time ahead of it`);
}

function withSingles(old: readonly Moment[], stated: readonly Moment[]): Moment[] {
  const found = new Map<string, readonly Moment[]>();
  for (const moment of [...old, ...stated]) {
    const place = `${moment.station}\n${moment.side}`;
    found.set(place, newer(found.get(place) ?? [], [moment]));
  }
  if (found.size > 2 * MAX_STATED_CALLS)
    throw new Refusal(`a trip may have ${MAX_STATED_CALLS} stated calls`);
  return [...found.keys()].sort().flatMap((place) => found.get(place) ?? []);
}

function setPlan(facts: Facts, event: Stated, stops: readonly Stop[], at: Seconds): void {
  const { trip, date } = event;
  const { shares, orders } = sharesOf(stops);
  const dutyOf = (index: number): string => `${trip}.${index + 1}`;
  let latest = -Infinity;
  const calls = stops.map(({ station, planned, ...stop }, call) => {
    const [arrival, departure] = SIDES.map((side) => {
      latest = Math.max(latest, planned[side] ?? latest);
      return planned[side] === undefined ? undefined : toIso(latest);
    });
    const platform = (stop.departure ?? stop.arrival)?.plannedPlatform;
    return {
      station,
      arrival,
      departure,
      platform,
      pass: stop.skipped,
      order: orders.get(call)?.map(dutyOf),
    };
  });
  setTrip(facts, { type: 'trip.set', at: event.at, trip, date, number: event.number ?? trip, calls }, at);

  for (const [index, { unit, unitType, from, to, position }] of shares.entries()) {
    if (unitType !== undefined && !facts.unitTypes.get(unitType))
      facts.unitTypes.set(unitType, { at: ONLY_NAMED, unitType });
    // An end that is left open still holds when the trip grows, which keeps what was decided about the duty.
    const legs = [{ trip, from, to: to < stops.length - 1 ? to : undefined, position, travels: true }];
    const duty = { duty: dutyOf(index), date, unit, unitType, standIn: unit === undefined, legs };
    setDuty(facts, { type: 'duty.set', at: event.at, ...duty }, at);
  }
  for (let index = shares.length; facts.duties.get(datedKey(date, dutyOf(index))); index++)
    facts.duties.delete(datedKey(date, dutyOf(index)));
}

/** The stops that are calls of a trip, in the places of those calls. */
function along({ stations }: Trip, stops: readonly Stop[]): Stop[] {
  const left = [...stops];
  return stations.map((station) => {
    const index = left.findIndex((stop) => stop.station === station);
    return index < 0 ? { station, planned: {} } : left.splice(index, 1)[0];
  });
}

/** Replaces all that the source has said of a trip's times, cancellations and platforms. */
function setReports(facts: Facts, key: string, trip: Trip, stops: readonly Stop[], origin: Sourced): void {
  const others = <Fact extends Sourced>(list: readonly Fact[]): Fact[] =>
    list.filter(({ source }) => source !== origin.source);
  const of = ({ at }: Moment): Sourced => ({ at, source: origin.source });
  const progress = facts.progress.get(key) ?? NO_PROGRESS;
  const alterations = facts.alterations.get(key) ?? NO_ALTERATIONS;
  let [reports, actuals] = [others(progress.reports), others(progress.actuals)];
  let cancellations = others(alterations.cancellations);
  const platforms = others(alterations.platforms);

  for (const [call, stop] of stops.entries()) {
    for (const stated of [stop.arrival, stop.departure]) {
      if (!stated || stated.delay === null || stated.state === 'cancelled') continue;
      const moment = stated.side === 'arrival' ? arrivalAt(call) : departureFrom(call);
      const fact = timing(of(stated), moment, stated.planned + stated.delay - trip.times[moment]);
      if (stated.state === 'happened') actuals = withTiming(actuals, fact);
      else reports = withTiming(reports, fact);
    }
    const last = stop.departure ?? stop.arrival;
    if (last?.platform && last.platform !== trip.platforms?.[call])
      platforms.push({ ...of(last), call, platform: last.platform });
    const canceller = call < stops.length - 1 && cancellerOf(stops, call);
    if (!canceller) continue;
    const before = cancellations.find(({ source, to }) => source === origin.source && to === call);
    cancellations = withCancellation(
      cancellations.filter((other) => other !== before),
      { ...of(canceller), from: call, ...before, to: call + 1, reinstates: false },
    );
  }
  facts.progress.set(key, { reports, actuals, updates: progress.updates });
  const altered = { cancellations, platforms: platforms.sort((a, b) => a.at - b.at) };
  facts.alterations.set(key, sameData(altered, NO_ALTERATIONS) ? undefined : altered);
}
