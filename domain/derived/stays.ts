import { PLAN } from '../conflict.ts';
import { sameData } from '../facts/subjects.ts';
import type { Railway } from '../railway.ts';
import { isOn } from '../settings.ts';
import type { Dirt } from './dirt.ts';
import { destinationOf, disturbance } from './rotations.ts';
import type { Stay } from './types.ts';

/** Brings a rotation's stays up to date, and marks the stations where they have changed. */
export function deriveStays(railway: Railway, dirt: Dirt, key: string): void {
  if (!isOn(railway.settings, 'stabling-full')) return;
  const [before, after] = [railway.stays.get(key) ?? [], staysOf(railway, key)];
  if (sameData(before, after)) return;
  railway.stays.set(key, after.length > 0 ? after : undefined);
  for (const stay of [...before, ...after]) {
    const isIn = (stays: readonly Stay[]): boolean =>
      stays.some((other) => other.from === stay.from && sameData(other, stay));
    if (!isIn(before) || !isIn(after)) dirt.subjects.station.add(stay.station);
  }
}

function staysOf({ facts, rotations, fleet, settings }: Railway, key: string): Stay[] {
  const { pieces = [], start, links = [], gaps = [], decisions = [] } = rotations.get(key) ?? {};
  const restart = facts.units.get(key)?.restart;
  const stays: Stay[] = [];
  const add = (stay: Stay): void => {
    const isLong = stay.to - stay.from >= settings.stablingSeconds;
    if (isLong && facts.stations.get(stay.station)?.stablingLength !== undefined) stays.push(stay);
  };

  for (const [index, piece] of pieces.entries()) {
    const next = pieces[index + 1];
    const link = links.find(({ a }) => a === piece);
    // Where a duty's unit goes afterwards is not known, nor is that of one whose empty runs are not shown.
    if (link ? link.unseen : piece.unit === undefined || (piece.travels && !next)) continue;
    const restarts = !link && restart && restart.time > piece.departure;
    add({
      station: destinationOf(piece),
      from: piece.arrival,
      to: restarts ? restart.time : (next?.departure ?? Infinity),
      offset: piece.trip.offset,
      unit: piece.unit,
      length: piece.type?.length,
      cause: link?.cause ?? disturbance({ gaps, decisions }, piece.departure, Infinity) ?? PLAN,
    });
  }
  if (restart) {
    const { station, time, offset } = restart;
    const to = start?.piece.departure ?? Infinity;
    const length = fleet.get(key)?.length ?? start?.piece.type?.length;
    add({
      station,
      from: time,
      to,
      offset,
      unit: key,
      length,
      cause: disturbance({ gaps, decisions }, time, to) ?? PLAN,
    });
  }
  return stays;
}
