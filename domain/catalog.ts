import type { GridMap } from '../grid/map.ts';
import type { Predicate } from '../grid/predicate.ts';
import { compareText } from './derived/rotations.ts';
import type { Engine } from './engine.ts';
import { arrivalAt, departureFrom, findRange, plannedTimes } from './facts/calls.ts';
import type { Duty, Leg, Trip } from './facts/types.ts';
import type { Seconds } from './time.ts';

export interface Page {
  readonly total: number;
  readonly explain: string;
  readonly entries: readonly object[];
}

/** Answers a query on one map, in order of key. */
export type View = (where: Predicate | undefined, offset: number, limit: number) => Page;

function view<Value>(map: GridMap<Value>, show: (value: Value, key: string) => object): View {
  return (where, offset, limit) => {
    const found = map.query(where).sort(([a], [b]) => compareText(a, b));
    const entries = found.slice(offset, offset + limit).map(([key, value]) => show(value, key));
    return { total: found.length, explain: map.explain(where), entries };
  };
}

/** The maps that users can query, each shown in the words of the events. */
export function catalogOf(engine: Engine): ReadonlyMap<string, View> {
  const { facts, fleet } = engine.railway;
  const iso = (time: Seconds | undefined): string | undefined =>
    time === undefined ? undefined : engine.iso(time);
  return new Map(
    Object.entries({
      units: view(fleet, (unit) => unit),
      unitTypes: view(facts.unitTypes, ({ at, ...type }) => type),
      stations: view(facts.stations, ({ at, position, ...station }) => ({ ...station, ...position })),
      sections: view(facts.sections, ({ at, ...section }) => section),
      trips: view(facts.trips, (trip, key) => showTrip(engine, trip, key)),
      duties: view(facts.duties, (duty) => showDuty(engine, duty)),
      crewDuties: view(facts.crewDuties, ({ crewDuty, date, legs }) => ({
        crewDuty,
        date,
        legs: showLegs(engine, legs),
      })),
      maintenance: view(facts.maintenance, ({ at, offset, start, end, ...appointment }) => ({
        ...appointment,
        start: iso(start),
        end: iso(end),
      })),
      defects: view(facts.defects, ({ at, cause, ...defect }) => ({ ...defect, at: iso(at) })),
      blockages: view(facts.blockages, ({ at, cause, start, end, liftedAt, ...blockage }) => ({
        ...blockage,
        start: iso(start),
        end: iso(end),
        lifted: liftedAt !== undefined,
      })),
      positions: view(facts.positions, ({ at, position, ...fix }) => ({ ...fix, ...position, at: iso(at) })),
      conflicts: view(engine.conflicts.open, ({ conflict }) => conflict),
      closedConflicts: view(engine.conflicts.closed, ({ conflict, reason, closedAt }) => ({
        ...conflict,
        reason,
        closedAt: iso(closedAt),
      })),
      waiting: view(engine.intake.waiting, ({ event, origin, awaits }) => ({
        type: event.type,
        awaits,
        origin,
        event,
      })),
    }),
  );
}

export function showTrip(engine: Engine, trip: Trip, key: string): object {
  const { stations, date, number, line, empty, seatsNeeded, continues } = trip;
  const planned = plannedTimes(trip);
  const forecast = engine.railway.forecasts.get(key)?.times ?? planned;
  const formations = engine.railway.runs.get(key)?.formations ?? [];
  const iso = (time: Seconds): string => engine.iso(time, trip.offset);
  const end = arrivalAt(stations.length - 1);
  return {
    trip: trip.trip,
    date,
    number,
    line,
    empty,
    seatsNeeded,
    continues,
    origin: stations[0],
    destination: stations.at(-1),
    departure: iso(planned[departureFrom(0)]),
    arrival: iso(planned[end]),
    delay: forecast[end] - planned[end],
    decisions: trip.retimings?.map(({ at, by }) => ({ type: 'trip.retimed', at: iso(at), by })),
    calls: stations.map((station, call) => ({
      station,
      arrival: iso(planned[arrivalAt(call)]),
      departure: iso(planned[departureFrom(call)]),
      arrivalDelay: forecast[arrivalAt(call)] - planned[arrivalAt(call)],
      departureDelay: forecast[departureFrom(call)] - planned[departureFrom(call)],
      platform: engine.timetable.changedPlatform(trip, call) ?? trip.platforms?.[call],
      pass: trip.passes?.includes(call) || undefined,
      cancelled: (call < formations.length && !formations[call]) || undefined,
    })),
  };
}

export function showDuty(engine: Engine, { duty, date, planned, legs, decisions, version }: Duty): object {
  return {
    duty,
    date,
    units: [...new Set(legs.flatMap((leg) => leg.unit ?? []))],
    unitType: planned.unitType,
    version,
    decisions: decisions.map(({ type, at, by }) => ({ type, at: engine.iso(at), by })),
    legs: showLegs(engine, legs),
  };
}

function showLegs({ railway }: Engine, legs: readonly Leg[]): object[] {
  return legs.flatMap(({ tripKey, from, to, unit, position }) => {
    const trip = railway.facts.trips.get(tripKey);
    const range = trip && findRange(trip, from, to);
    return range ? { trip: trip.trip, date: trip.date, ...range, unit, position } : [];
  });
}
