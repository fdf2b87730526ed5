import type { GridMap } from '../grid/map.ts';
import { destinationOf } from './derived/rotations.ts';
import { plannedTimes } from './facts/calls.ts';
import { dropTrip } from './facts/trips.ts';
import type { Duty } from './facts/types.ts';
import type { Railway } from './railway.ts';
import { type Seconds, toSeconds } from './time.ts';

export function dropWhere<Value>(map: GridMap<Value>, isOver: (value: Value) => boolean): void {
  for (const key of map.keys()) if (isOver(map.get(key) as Value)) map.delete(key);
}

/** Drops the service days and other facts that ended before a time. Each unit's place carries forward. */
export function dropFactsBefore(railway: Railway, time: Seconds): void {
  const { facts } = railway;
  const days = facts.trips.hash('date');
  for (const date of [...days.items()].sort()) {
    const keys = [...days.keys(date)];
    if (facts.trips.values(keys).some((trip) => (plannedTimes(trip).at(-1) as Seconds) >= time)) continue;
    for (const key of keys) {
      carryForward(railway, key);
      dropTrip(facts, key);
    }
  }
  const hasNoTrips = ({ date, legs }: Pick<Duty, 'date' | 'legs'>): boolean =>
    toSeconds(date) < time && legs.every((leg) => !facts.trips.get(leg.tripKey));
  dropWhere(facts.duties, hasNoTrips);
  dropWhere(facts.crewDuties, hasNoTrips);
  for (const key of facts.formerCrews.keys())
    if (toSeconds(key.slice(0, key.indexOf('/'))) < time && !facts.trips.get(key))
      facts.formerCrews.delete(key);
  for (const key of facts.availability.keys()) if (!facts.crewDuties.get(key)) facts.availability.delete(key);
  dropWhere(facts.maintenance, ({ end }) => end < time);
  dropWhere(facts.blockages, ({ liftedAt, end }) => (liftedAt ?? end ?? Infinity) < time);
  dropWhere(facts.removals, ({ at }) => at < time);
}

function carryForward({ facts, runs }: Railway, tripKey: string): void {
  for (const piece of runs.get(tripKey)?.pieces ?? []) {
    if (piece.unit === undefined) continue;
    const unit = facts.units.get(piece.unit) ?? { at: 0, unit: piece.unit };
    if (piece.departure < (unit.restart?.time ?? -Infinity)) continue;
    facts.units.set(piece.unit, {
      ...unit,
      restart: { station: destinationOf(piece), time: piece.departure + 1 },
    });
  }
}
