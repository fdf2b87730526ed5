import type { Cause } from '../conflict.ts';
import { type Railway, samePlace } from '../railway.ts';
import { addDays, type Seconds } from '../time.ts';
import { comparePieces, compareText, destinationOf, disturbance, originOf } from './rotations.ts';
import type { Piece } from './types.ts';

/** The units of one type at one place, in the night after a service day. */
export interface Balance {
  readonly station: string;
  readonly stock: number;
  readonly needed: number;
  /** The first pieces of the next day's rotations that start there, in order. */
  readonly starts: readonly Piece[];
  /** What made one of the units end its day there. */
  readonly cause: Cause | undefined;
}

/** A unit comes to a station, or is taken from it. */
interface Movement {
  readonly station: string;
  readonly role: 'stands' | 'starts' | 'today' | 'tomorrow';
  readonly time: Seconds;
  readonly count: 1 | -1;
  readonly piece?: Piece;
  readonly cause?: Cause;
}

/** `unplaced` counts the units that may be anywhere. There are no places unless both days have work for the type. */
export function balancesOf(
  railway: Railway,
  unitType: string,
  date: string,
): { places: Balance[]; unplaced: number } {
  const { rotations, fleet, facts } = railway;
  const tomorrow = addDays(date, 1);
  const keys = new Set([
    ...rotations.hash('unitType').keys(unitType),
    ...fleet.hash('unitType').keys(unitType),
  ]);
  const movements: Movement[] = [];
  let [unplaced, worksToday] = [0, false];
  for (const key of facts.duties.hash('date').keys(tomorrow).size > 0 ? [...keys].sort() : []) {
    const rotation = rotations.get(key);
    const pieces = rotation?.pieces.filter(({ type }) => type?.unitType === unitType) ?? [];
    const last = pieces.findLast((piece) => piece.date <= date);
    const next = pieces.find((piece) => piece.date === tomorrow);
    const cause = last && rotation && disturbance(rotation, last.departure, next?.departure ?? Infinity);
    worksToday ||= last?.date === date;
    if (pieces.some(({ standIn, travels }) => standIn || travels)) unplaced++;
    else if (!fleet.get(key)) {
      // One unit may work several such duties in a day, so what one brings in the next can take out.
      const role = next ? 'tomorrow' : 'today';
      const [first, end] = [pieces[0], pieces[pieces.length - 1]];
      if (!next && last?.date !== date) continue;
      movements.push(
        { station: originOf(first), role, time: first.departure, count: -1, piece: next },
        { station: destinationOf(end), role, time: end.arrival, count: 1, cause },
      );
    } else {
      const restart = facts.units.get(key)?.restart;
      const isLater = restart && restart.time > (last?.departure ?? -Infinity);
      const station = isLater ? restart.station : last && destinationOf(last);
      if (station === undefined || (isLater && next && restart.time > next.departure)) {
        if (!next) unplaced++;
        continue;
      }
      movements.push({ station, role: 'stands', time: 0, count: 1, cause });
      if (next) movements.push({ station: originOf(next), role: 'starts', time: 0, count: -1, piece: next });
    }
  }
  return { places: worksToday ? byPlace(railway, movements).map(balanceOf) : [], unplaced };
}

function byPlace(railway: Railway, movements: Movement[]): Movement[][] {
  const places: Movement[][] = [];
  let place: Movement[] | undefined;
  for (const movement of movements.sort((a, b) => compareText(a.station, b.station))) {
    if (place?.at(-1)?.station !== movement.station)
      place = places.find(([{ station }]) => samePlace(railway, station, movement.station));
    if (place) place.push(movement);
    else places.push([movement]);
  }
  return places;
}

function balanceOf(movements: readonly Movement[]): Balance {
  const [stands, starts, today, tomorrow] = (['stands', 'starts', 'today', 'tomorrow'] as const).map((role) =>
    turnover(movements.filter((movement) => movement.role === role)),
  );
  return {
    station: movements[0].station,
    stock: stands.left + today.left,
    needed: starts.needed + tomorrow.needed,
    starts: movements.flatMap(({ piece }) => piece ?? []).sort(comparePieces),
    cause: movements.find(({ cause }) => cause)?.cause,
  };
}

/** The fewest units that a place must start with for these movements, and those that it is then left with. */
function turnover(movements: Movement[]): { needed: number; left: number } {
  let [needed, left] = [0, 0];
  for (const { count } of movements.sort((a, b) => a.time - b.time || b.count - a.count)) {
    if (left + count < 0) needed++;
    else left += count;
  }
  return { needed, left };
}
