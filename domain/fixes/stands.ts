import { forecastArrival } from '../derived/forecast.ts';
import { compareText, destinationOf, originOf } from '../derived/rotations.ts';
import type { Piece } from '../derived/types.ts';
import type { Appointment, UnitType } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import type { Seconds } from '../time.ts';
import { hasLeft, hopOf, isStopped } from './hops.ts';
import type { Present, Scene, Trouble } from './move.ts';

/** A unit, or a duty without one, between two pieces of work. */
export interface Stand {
  readonly rotation: string;
  readonly unit: string | undefined;
  readonly type: UnitType | undefined;
  readonly station: string;
  /** When it has come in and turned, and is out of the workshop. Never before now. */
  readonly ready: Seconds;
  readonly last: Piece | undefined;
  readonly next: Piece | undefined;
}

export function turnAt({ facts, settings }: Railway, station: string): Seconds {
  return facts.stations.get(station)?.minTurnaround ?? settings.turnSeconds;
}

export function hasDefect(
  { facts }: Railway,
  unit: string,
  effects = ['immobile', 'out-of-service'],
): boolean {
  return facts.defects.find('unit', unit).some(({ effect }) => effects.includes(effect));
}

/** Where a unit is once it has done the pieces planned to depart before a time. Undefined if nobody knows. */
export function standOf({ railway, now }: Present, rotation: string, time: Seconds): Stand | undefined {
  const { facts, rotations, forecasts } = railway;
  const pieces = rotations.get(rotation)?.pieces ?? [];
  const index = pieces.findLastIndex(({ departure }) => departure < time);
  const [last, next] = [index < 0 ? undefined : pieces[index], pieces.at(index + 1)];
  const known = facts.units.get(rotation);
  const restart =
    known?.restart && !(last && last.departure >= known.restart.time) ? known.restart : undefined;
  const station = restart?.station ?? (last ? destinationOf(last) : next && originOf(next));
  const piece = last ?? next;
  if (station === undefined || piece?.standIn) return undefined;

  const arrival = last && !restart && forecastArrival(last, forecasts.get(last.tripKey));
  let ready = Math.max(now, arrival ? arrival + turnAt(railway, station) : (restart?.time ?? now));
  for (const key of facts.maintenance.hash('unit').keys(rotation)) {
    const { start, end } = facts.maintenance.get(key) as Appointment;
    if (start <= Math.max(time, ready)) ready = Math.max(ready, end);
  }
  const type = piece?.type ?? facts.unitTypes.get(known?.unitType ?? '');
  return { rotation, unit: piece ? piece.unit : rotation, type, station, ready, last, next };
}

/** Where the unit in trouble is before its hop, which may be in the middle of a piece. */
export function standBefore(present: Present, { hops, index, hop }: Trouble): Stand {
  const { piece } = hop;
  const stand = hop.call === piece.from ? standOf(present, piece.rotation, hop.departure) : undefined;
  const ready = Math.max(present.now, hops[index - 1]?.arrives ?? 0);
  const { rotation, unit, type } = piece;
  return stand ?? { rotation, unit, type, station: hop.from, ready, last: piece, next: piece };
}

/** Every move asks where the whole fleet is, and a scene is of one state of the railway. */
const fleets = new WeakMap<Scene, Map<Seconds, Stand[]>>();

function fleetAt(scene: Scene, time: Seconds): Stand[] {
  const { fleet, rotations } = scene.railway;
  return fleets.getOrInsert(scene, new Map()).getOrInsertComputed(time, () => {
    const keys = [...rotations.keys(), ...[...fleet.keys()].filter((unit) => !rotations.get(unit))];
    return keys.map((rotation) => standOf(scene, rotation, time)).filter((stand) => stand !== undefined);
  });
}

/** The units that pass a test and could take on work at a time: fit, placed, and with nothing in their way. */
export function availableAt(scene: Scene, time: Seconds, suits: (stand: Stand) => boolean): Stand[] {
  const { railway } = scene;
  return fleetAt(scene, time)
    .filter(
      (stand) =>
        suits(stand) &&
        !hasDefect(railway, stand.rotation) &&
        !isStopped(scene, stand.rotation, time) &&
        !(stand.next && hasLeft(scene, hopOf(railway, stand.next))),
    )
    .sort((a, b) => compareText(a.rotation, b.rotation));
}

/** Likewise, at a time or at an earlier one. A unit that would leave in between will do as well as one that stays. */
export function availableUpTo(
  scene: Scene,
  time: Seconds,
  earlier: Seconds,
  suits: (stand: Stand) => boolean,
): Stand[] {
  const found = [time, Math.min(earlier, time)].flatMap((each) => availableAt(scene, each, suits));
  return [...new Map(found.map((stand) => [stand.next ?? stand.rotation, stand])).values()];
}

/** Whether it has no more work on a service day. */
export const isSpare = ({ next }: Stand, date: string): boolean => !next || next.trip.date > date;

/** How poorly one type stands in for another: 0 if they are the same. An unknown type never does. */
export function misfit(type: UnitType | undefined, wanted: UnitType | undefined): number {
  if (type === wanted || !wanted) return 0;
  if (!type) return Infinity;
  return (type.family === wanted.family ? 1 : 2) + Number((type.seats ?? 0) < (wanted.seats ?? 0));
}
