import { parseEvent } from '../../domain/events/parse.ts';
import type { Event } from '../../domain/events/schemas.ts';
import { arrivalAt, departureFrom } from '../../domain/facts/calls.ts';
import { Refusal } from '../../domain/refusal.ts';
import { type Seconds, toIso } from '../../domain/time.ts';
import type { PlannedTrip } from '../../domain/timetable.ts';
import type { CallKey, RealtimeKeys } from '../gtfs/keys.ts';
import { readDate } from '../gtfs/row.ts';
import type { Stop } from '../gtfs/stops.ts';
import { type Claim, restate, type Stamp, stamped } from './claims.ts';
import { type Alert, LATEST_TIME } from './feed.ts';
import type { Plan } from './match-trip.ts';

const NO_SERVICE = 1;

type Selector = NonNullable<Alert['informedEntity']>[number];

/** A stop that is not served for a time. */
export interface Closure {
  readonly alert: string;
  readonly selector: Selector;
  readonly start?: Seconds;
  readonly end?: Seconds;
  readonly text?: string;
}

export function closuresOf(
  id: string,
  { effect, informedEntity = [], activePeriod, headerText }: Alert,
): Closure[] {
  if (effect !== NO_SERVICE) return [];
  const alert = plain(id, 100) || 'alert';
  const text = plain(headerText?.translation?.[0]?.text ?? '', 300) || undefined;
  return (activePeriod ?? [{}]).flatMap(({ start, end }) => {
    if (Math.max(start ?? 0, end ?? 0) > LATEST_TIME)
      throw new Refusal('active_period must be in seconds since 1970');
    return informedEntity
      .filter(({ stopId }) => stopId)
      .map((selector) => ({ alert, selector, start: start || undefined, end: end || undefined, text }));
  });
}

function plain(text: string, length: number): string {
  return text
    .slice(0, length)
    .replace(/[\p{Cc}\p{Cs}]+/gu, ' ')
    .trim();
}

/**
 * A closed stop is closed to passengers, and trains may run through it. So it only shortens the trips that
 * would start or end there. One platform among others is blocked instead, as its trains can be moved.
 * `restates` says whether the snapshot speaks for an alert, so that its silence reopens the stop.
 */
export function closureEvents(
  closures: readonly Closure[],
  restates: (alert: string) => boolean,
  plan: Plan,
  { at, source }: Stamp,
): Event[] {
  // A trip update replaces all of its source's cancellations, so these have their own.
  const stamp = { at, source: `${source}/alerts` };
  const current = closures.filter(({ end = Infinity }) => end > at);
  const byStop = new Map<string | undefined, Closure[]>();
  const blocked = new Map<Closure, Stop>();
  for (const closure of current) {
    const { stopId } = closure.selector;
    const platform = lonePlatform(closure, current, plan);
    if (platform) blocked.set(closure, platform);
    else byStop.getOrInsert(stopId, []).push(closure);
  }
  const standing = plan.timetable.alteredBy(stamp.source).flatMap(({ trip, cancellations }) =>
    cancellations.map(({ id, from = 0, cause }) => ({
      id,
      kept: trip.times[departureFrom(from)] <= at || !restates(cause?.id ?? ''),
    })),
  );
  return [
    ...restate(byStop.size > 0 ? shortTurns(byStop, plan, at) : [], standing, stamp),
    ...blockages(blocked, restates, plan, stamp),
  ];
}

/** The platform that is closed to all trains, where its station has another and no train runs through it. */
function lonePlatform({ selector }: Closure, all: readonly Closure[], { keys }: Plan): Stop | undefined {
  const { stopId = '', routeId, trip, routeType } = selector;
  const day = [...keys.values()].find((day) => day.stops.has(stopId));
  const stop = day?.stops.get(stopId);
  if (!day || stop?.platform === undefined || routeId || trip || routeType !== undefined) return undefined;
  const isOpen = (other: Stop): boolean =>
    other.station === stop.station &&
    other.platform !== undefined &&
    !all.some(({ selector }) => selector.stopId === other.stop);
  if (![...day.stops.values()].some(isOpen)) return undefined;
  const passes = (call: CallKey): boolean =>
    call.pass && call.station === stop.station && call.platform === stop.platform;
  return [...new Set(day.calls.values())].some((calls) => calls.some(passes)) ? undefined : stop;
}

function blockages(
  blocked: ReadonlyMap<Closure, Stop>,
  restates: (alert: string) => boolean,
  { timetable }: Plan,
  stamp: Stamp,
): Event[] {
  const standing = new Map(timetable.blockedBy(stamp.source).map((fact) => [fact.blockage, fact]));
  const named = new Set<string>();
  const events: Event[] = [];
  for (const [{ alert, selector, start, end, text }, { station, platform }] of blocked) {
    const blockage = [alert, selector.stopId?.slice(0, 100), ...(start ? [toIso(start)] : [])].join(' ');
    const old = standing.get(blockage);
    named.add(blockage);
    if ((old && old.end === end && old.text === text) || (end ?? Infinity) <= (start ?? 0)) continue;
    const period = {
      start: toIso(start ?? old?.start ?? stamp.at),
      end: end === undefined ? undefined : toIso(end),
    };
    const cause = { kind: 'other', id: alert } as const;
    const claim: Claim = {
      type: 'blockage.set',
      blockage,
      from: station.id,
      platform,
      ...period,
      text,
      cause,
    };
    events.push(parseEvent(stamped(claim, stamp)));
  }
  for (const { blockage, cause } of standing.values()) {
    if (!named.has(blockage) && restates(cause.id ?? ''))
      events.push(stamped({ type: 'blockage.lifted', blockage }, stamp));
  }
  return events;
}

function shortTurns(byStop: ReadonlyMap<string | undefined, Closure[]>, plan: Plan, at: Seconds): Claim[] {
  const closuresAt = ({ stop, station }: CallKey): Closure[] =>
    byStop.get(stop) ?? byStop.get(station.id) ?? [];
  return [...plan.keys].flatMap(([date, day]) =>
    [...day.calls].flatMap(([trip, calls]): Claim[] => {
      const end = calls.length - 1;
      if (closuresAt(calls[0]).length + closuresAt(calls[end]).length === 0) return [];
      const planned = plan.timetable.instances(trip).find((each) => each.date === date);
      if (planned?.stations.length !== calls.length) return [];
      const closed = calls.map((call, index) => {
        const time = planned.times[index < end ? departureFrom(index) : arrivalAt(index)];
        return closuresAt(call).find(
          ({ selector, start = 0, end = Infinity }) =>
            start <= time && time < end && picks(selector, planned, day),
        );
      });
      const served = calls.map((call, index) => !closed[index] && !call.pass);
      const [first, last] = [served.indexOf(true), served.lastIndexOf(true)];
      const cuts =
        first < last
          ? [
              { from: 0, to: first, by: closed[0] },
              { from: last, to: end, by: closed[end] },
            ]
          : [{ from: 0, to: end, by: closed[0] ?? closed[end] }];
      // A train that has left is not called back.
      return cuts.flatMap(({ from, to, by }): Claim[] =>
        by && planned.times[departureFrom(from)] > at
          ? [{ type: 'trip.cancelled', trip, date, from, to, cause: { kind: 'other', id: by.alert } }]
          : [],
      );
    }),
  );
}

/** All that a selector names must hold. */
function picks(
  { routeId, routeType, directionId, trip }: Selector,
  planned: PlannedTrip,
  day: RealtimeKeys,
): boolean {
  const own = day.routes.get(planned.trip);
  const fits = (named: unknown, actual: unknown): boolean =>
    (named ?? '') === '' || String(named) === String(actual);
  return (
    fits(routeId || trip?.routeId, own?.route) &&
    fits(routeType, own?.routeType) &&
    fits(directionId ?? trip?.directionId, own?.direction ?? 0) &&
    fits(trip?.tripId, planned.trip) &&
    fits(trip?.startDate && readDate(trip.startDate), planned.date)
  );
}
