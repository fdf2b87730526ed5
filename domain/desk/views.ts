import type { Change, GridMap } from '../../grid/map.ts';
import type { Path, Run, Track } from '../derived/types.ts';
import type { Engine } from '../engine.ts';
import { findRange } from '../facts/calls.ts';
import { absencesOf } from '../facts/crews.ts';
import type { Duty } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import { HOUR, type Seconds } from '../time.ts';
import { incidentOf } from './incidents.ts';
import type { DeskMaps, DeskPiece, DeskTrip } from './types.ts';

/** A new desk gets the trips of this much of the past. */
const HINDSIGHT = 12 * HOUR;

/** How one of the desk's maps follows from the grid. */
export interface DeskView<Value = unknown> {
  /** The maps in which a change to a key changes this one's. The first has all the keys. */
  readonly sources: readonly Pick<GridMap<unknown>, 'name' | 'keys'>[];
  show(key: string): Value | undefined;
  /** The keys that a change to any other map touches. */
  touched?(change: Change): readonly string[];
  /** The keys that a new desk needs, where that is not all. */
  opening?(now: Seconds): Iterable<string>;
}

function view<Fact, Value>(
  map: GridMap<Fact>,
  show: (fact: Fact, key: string) => Value,
  ...others: DeskView['sources']
): DeskView<Value> {
  return {
    sources: [map, ...others],
    show(key) {
      const fact = map.get(key);
      return fact && show(fact, key);
    },
  };
}

export function deskViews({ railway, conflicts, marks }: Engine): {
  readonly [Name in keyof DeskMaps]: DeskView<DeskMaps[Name]>;
} {
  const { facts, closures } = railway;
  return {
    stations: view(facts.stations, ({ station, name = station, position, platforms }) => ({
      name,
      position,
      platforms: platforms?.map(({ platform }) => platform),
    })),
    junctions: view(railway.junctions, ({ sections }) => sections.map(({ to }) => to)),
    paths: view<Path, readonly string[]>(railway.paths, ({ stations }) => stations),
    units: view(railway.fleet, ({ unit, unitType, family, seats, length }) => ({
      unitType,
      family,
      seats,
      length,
      restart: facts.units.get(unit)?.restart,
    })),
    positions: view(facts.positions, ({ at, position, station }) => ({ at, position, station })),
    trips: {
      sources: [railway.runs, railway.forecasts],
      show: (key) => deskTrip(railway, key),
      touched: (change) => (change.map === facts.duties ? cancelledIn(railway, change as Change<Duty>) : []),
      opening: (now) => tripsSince(railway, now - HINDSIGHT),
    },
    appointments: view(facts.maintenance, ({ unit, station, start, end }) => ({ unit, station, start, end })),
    blockages: view(
      facts.blockages,
      ({ at, blockage, cause, ...same }, key) => ({
        ...same,
        stations: stationsOn(closures.get(key), same.to),
        incident: incidentOf(cause),
      }),
      closures,
    ),
    defects: view(facts.defects, ({ defect, cause, ...same }) => ({ ...same, incident: incidentOf(cause) })),
    crewDuties: view(
      facts.crewDuties,
      ({ crewDuty, date, legs }, key) => {
        const absence = absencesOf(facts, key).at(-1);
        return {
          crewDuty,
          date,
          trips: legs.map(({ tripKey }) => tripKey),
          absence: absence && { start: absence.start, ...(absence.end < Infinity && { end: absence.end }) },
        };
      },
      facts.availability,
    ),
    conflicts: view(conflicts.open, ({ conflict }) => conflict),
    conflictMarks: view(marks.conflicts, (mark) => mark),
    incidentMarks: view(marks.incidents, (mark) => mark),
  };
}

/** The network's zone or, where it has none, the offset of its last trip. */
export function zoneShown(engine: Engine, now: Seconds): string {
  const { facts, settings } = engine.railway;
  const arrivals = facts.trips.sorted('arrival');
  const [latest] = facts.trips.values(arrivals.keys(arrivals.highest(), undefined));
  return settings.timeZone ?? engine.iso(now, latest?.offset).replace(/Z$/, '+00:00').slice(-6);
}

/** A closure lists its ways from the blockage's first station to its last, and then back. */
function stationsOn(closure: Track | undefined, last: string | undefined): string[] {
  const stations = [...new Set(closure?.covers.flatMap((part) => part.split('\n')))];
  return last === undefined ? stations : stations.slice(0, stations.indexOf(last) + 1);
}

/** With them come the trips that left each unit where it stood at that time. */
function tripsSince({ facts, rotations }: Railway, time: Seconds): string[] {
  const before = rotations.values().map(({ pieces }) => pieces.findLast(({ arrival }) => arrival < time));
  return [
    ...facts.trips.sorted('arrival').keys(time, undefined),
    ...before.flatMap((piece) => piece?.tripKey ?? []),
  ];
}

/** A cancelled stretch can change duty or unit while its run stays the same. */
function cancelledIn({ runs }: Railway, { before, after }: Change<Duty>): string[] {
  const keys = [before, after].flatMap((duty) => duty?.legs.map(({ tripKey }) => tripKey) ?? []);
  return keys.filter((key) => runs.get(key)?.formations.includes(undefined));
}

function gapsOf({ duties }: Railway['facts'], { key, trip, formations }: Run): DeskPiece[] {
  const gaps: DeskPiece[] = [];
  for (const { duty, date, legs } of duties.values([...duties.hash('tripKey').keys(key)].sort())) {
    for (const leg of legs) {
      const range = leg.tripKey === key && findRange(trip, leg.from, leg.to);
      if (!range) continue;
      for (let from = range.from, to = from; to <= range.to; to++) {
        if (to < range.to && !formations[to]) continue;
        if (to > from) gaps.push({ from, to, duty, date, unit: leg.unit });
        from = to + 1;
      }
    }
  }
  return gaps;
}

function deskTrip({ runs, forecasts, facts }: Railway, key: string): DeskTrip | undefined {
  const [run, forecast] = [runs.get(key), forecasts.get(key)];
  if (!run || !forecast) return undefined;
  const { trip, planned, formations } = run;
  const delays = forecast.times.map((time, moment) => Math.round(time - planned[moment]));
  const cancelled = formations.flatMap((formation, hop) => (formation ? [] : hop));
  return {
    trip: trip.trip,
    date: trip.date,
    number: trip.number ?? trip.trip,
    line: trip.line,
    empty: trip.empty || undefined,
    stations: trip.stations,
    planned,
    delays: delays.some((delay) => delay !== 0) ? delays : undefined,
    lastActual: forecast.lastActual,
    cancelled: cancelled.length > 0 ? cancelled : undefined,
    gaps: cancelled.length > 0 ? gapsOf(facts, run) : undefined,
    passes: trip.passes,
    pieces: run.pieces.map(({ from, to, duty, dutyKey, unit, type }) => ({
      from,
      to,
      duty,
      date: dutyKey.slice(0, dutyKey.indexOf('/')),
      unit,
      unitType: type?.unitType,
    })),
  };
}
