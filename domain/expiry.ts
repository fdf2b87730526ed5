import type { GridMap } from '../grid/map.ts';
import { facingOn } from './derived/composition.ts';
import { kilometresOf } from './derived/kilometres.ts';
import { destinationOf } from './derived/rotations.ts';
import { plannedTimes, visitOf } from './facts/calls.ts';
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
    for (const key of keys) carryForward(railway, key, time);
    for (const key of keys) dropTrip(facts, key);
  }
  const hasNoTrips = ({ date, legs }: Pick<Duty, 'date' | 'legs'>): boolean =>
    toSeconds(date) < time && legs.every((leg) => !facts.trips.get(leg.tripKey));
  dropWhere(facts.duties, hasNoTrips);
  dropWhere(facts.crewDuties, hasNoTrips);
  dropWhere(facts.statements, ({ at, date, ownsTrip }) => !ownsTrip && Math.max(at, toSeconds(date)) < time);
  for (const key of facts.formerCrews.keys())
    if (toSeconds(key.slice(0, key.indexOf('/'))) < time && !facts.trips.get(key))
      facts.formerCrews.delete(key);
  for (const key of facts.availability.keys()) if (!facts.crewDuties.get(key)) facts.availability.delete(key);
  for (const { unit, end } of facts.maintenance.values()) {
    const known = facts.units.get(unit);
    // How far a unit may run after its service is not known until someone says.
    if (end < time && known?.service && known.service.time < end)
      facts.units.set(unit, { ...known, service: undefined });
  }
  dropWhere(facts.maintenance, ({ end }) => end < time);
  dropWhere(facts.heard, (minutes) => minutes[minutes.length - 1] < time);
  dropWhere(facts.facings, ({ at, tripKey }) => at < time && !facts.trips.get(tripKey));
  dropWhere(facts.blockages, ({ liftedAt, end }) => (liftedAt ?? end ?? Infinity) < time);
  dropWhere(facts.removals, ({ at }) => at < time);
}

/** Notes where a trip leaves its units, what it takes off their kilometres, and which way they face after it. */
function carryForward(railway: Railway, tripKey: string, horizon: Seconds): void {
  const { facts, runs, rotations } = railway;
  for (const piece of runs.get(tripKey)?.pieces ?? []) {
    if (piece.unit === undefined) continue;
    const unit = facts.units.get(piece.unit) ?? { at: 0, unit: piece.unit };
    const { restart, service } = unit;
    const isLatest = piece.departure >= (restart?.time ?? -Infinity) && !piece.travels;
    const counts = service && piece.departure >= service.time;
    facts.units.set(piece.unit, {
      ...unit,
      restart: isLatest
        ? { station: destinationOf(piece), time: piece.departure + 1, offset: piece.trip.offset }
        : restart,
      service: counts ? { ...service, km: service.km - kilometresOf(railway, piece) } : service,
    });

    const facing = facts.facings.get(piece.unit);
    const next = rotations.get(piece.unit)?.pieces.find(({ arrival }) => arrival >= horizon);
    const way = facing?.tripKey === tripKey && next && facingOn(railway, next, next.from);
    if (way)
      facts.facings.set(piece.unit, {
        ...way,
        at: facing.at,
        tripKey: next.tripKey,
        call: visitOf(next.trip, next.from),
      });
  }
}
