import type { Cause } from '../conflict.ts';
import { cancelledHops } from '../facts/alterations.ts';
import { arrivalAt, departureFrom, findCall, findRange, plannedTimes, type Range } from '../facts/calls.ts';
import type { Cancellation, Duty, Leg, Trip } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import { obstaclesOf } from './tracks.ts';
import type { Gap, Piece, Working } from './types.ts';

/** A rotation's key is its unit's id. Without a unit it is this, which no id can be. */
const unassigned = (dutyKey: string): string => `\n${dutyKey}`;

/** A unit's duty, or a driver's, which has no plan of units and no decisions. */
type Work = Pick<Duty, 'duty' | 'date' | 'legs' | 'decisions'> & Partial<Pick<Duty, 'planned'>>;

/** Cuts a duty's legs into pieces, and notes the gaps that cancellations leave. A piece that is `known` is kept. */
export function workingOf(railway: Railway, key: string, duty: Work, known: readonly Piece[] = []): Working {
  const pieces: Piece[] = [];
  const gaps: Gap[] = [];
  const rotations = new Set(duty.decisions.flatMap(({ units }) => units));
  for (const leg of duty.legs) {
    const rotation = leg.unit ?? unassigned(key);
    rotations.add(rotation);
    const trip = railway.facts.trips.get(leg.tripKey);
    const range = trip && findRange(trip, leg.from, leg.to);
    if (!range) continue;

    const cancelled = cancelledHops(trip, railway.facts.alterations.get(leg.tripKey));
    let from = range.from;
    for (let call = from; call <= range.to; call++) {
      const cancellation = call < range.to ? cancelled[call] : undefined;
      if (!cancellation && call < range.to) continue;
      if (call > from) pieces.push(pieceOf(railway, key, duty, leg, trip, rotation, { from, to: call }));
      from = call + 1;
      if (!cancellation || (call > range.from && cancellation === cancelled[call - 1])) continue;
      const cause = cancellationCause(railway, trip, cancellation, cancelled);
      gaps.push({ rotation, departure: plannedTimes(trip)[departureFrom(call)], cause });
    }
  }
  // A duty may list one leg twice, and those stay two pieces.
  const unused = [...known];
  const kept = (piece: Piece): Piece => {
    const index = unused.findIndex((other) => isSame(other, piece));
    return index < 0 ? piece : unused.splice(index, 1)[0];
  };
  return {
    pieces: known.length > 0 ? pieces.map(kept) : pieces,
    gaps,
    decisions: duty.decisions,
    rotations: [...rotations],
  };
}

/** Its other fields follow from these. */
function isSame(a: Piece, b: Piece): boolean {
  return (
    a.trip === b.trip &&
    a.from === b.from &&
    a.to === b.to &&
    a.unit === b.unit &&
    a.type === b.type &&
    a.position === b.position &&
    a.travels === b.travels &&
    a.standIn === b.standIn &&
    a.decision === b.decision
  );
}

function pieceOf(
  { facts }: Railway,
  dutyKey: string,
  duty: Work,
  { tripKey, unit, position, travels, from: start }: Leg,
  trip: Trip,
  rotation: string,
  { from, to }: Range,
): Piece {
  const planned = plannedTimes(trip);
  const departure = planned[departureFrom(from)];
  const unitType =
    (unit === undefined ? undefined : facts.units.get(unit)?.unitType) ?? duty.planned?.unitType;
  return {
    tripKey,
    trip,
    from,
    to,
    departure,
    arrival: planned[arrivalAt(to)],
    duty: duty.duty,
    dutyKey,
    date: duty.date,
    position,
    travels: travels === true && from === findCall(trip, start ?? 0),
    crew: !duty.planned,
    unit,
    type: unitType === undefined ? undefined : facts.unitTypes.get(unitType),
    rotation,
    standIn: duty.planned?.standIn === true && unit === undefined,
    decision: duty.decisions.findLast(({ start, end }) => start <= departure && departure <= end),
  };
}

/** A cancellation that names no cause inherits that of a blockage on one of its hops. */
function cancellationCause(
  railway: Railway,
  trip: Trip,
  cancellation: Cancellation,
  cancelled: readonly (Cancellation | undefined)[],
): Cause {
  if (cancellation.cause) return cancellation.cause;
  const planned = plannedTimes(trip);
  const blocked = obstaclesOf(railway, trip).find(
    ({ hop, blockage: { start, end = Infinity, liftedAt = Infinity } }) =>
      cancelled[hop] === cancellation &&
      cancellation.at <= liftedAt &&
      planned[departureFrom(hop)] < end &&
      (start < planned[arrivalAt(hop + 1)] || start <= cancellation.at),
  );
  return blocked?.blockage.cause ?? { kind: 'cancellation', id: trip.trip };
}
