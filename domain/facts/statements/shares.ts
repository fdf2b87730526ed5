import type { StatedUnit } from '../../events/statements.ts';
import { cancellerOf, type Stop } from './stops.ts';

/** One unit's stretch of a trip. */
export interface Share {
  readonly unit?: string;
  readonly unitType?: string;
  readonly from: number;
  to: number;
  position?: number;
}

export interface Shares {
  readonly shares: readonly Share[];
  /** By call, where a unit joins others on the way: the indexes of those that leave, front first. */
  readonly orders: ReadonlyMap<number, readonly number[]>;
}

/** Follows each unit from stop to stop. Where none is known, one without a number or type stands in. */
export function sharesOf(stops: readonly Stop[]): Shares {
  const shares: Share[] = [];
  const orders = new Map<number, number[]>();
  let units: readonly StatedUnit[] = [];
  let aboard: Share[] = [];
  for (let hop = 0; hop < stops.length - 1; hop++) {
    // Units keep a cancelled hop, so that it shows where they are stranded.
    if (!cancellerOf(stops, hop)) units = leaving(stops, hop, stops[hop].units ?? units);
    const before = [...aboard];
    aboard = (units.length > 0 ? units : [{}]).map(({ unit, unitType }) => {
      const index = before.findIndex((other) =>
        unit == null ? !other.unit && other.unitType === (unitType ?? undefined) : other.unit === unit,
      );
      if (index >= 0) return before.splice(index, 1)[0];
      shares.push({ unit: unit ?? undefined, unitType: unitType ?? undefined, from: hop, to: hop });
      return shares[shares.length - 1];
    });
    for (const share of aboard) share.to = hop + 1;
    if (units.length === 0 || units.some(({ position }) => position == null)) continue;
    if (hop === 0) for (const [index, share] of aboard.entries()) share.position = index + 1;
    else if (aboard.length > 1 && aboard.some(({ from }) => from === hop))
      orders.set(
        hop,
        aboard.map((share) => shares.indexOf(share)),
      );
  }
  return { shares, orders };
}

/** Front first. Of wings that part on the way to the next known stop, only those bound for this trip's stops go. */
function leaving(stops: readonly Stop[], hop: number, listed: readonly StatedUnit[]): StatedUnit[] {
  const ahead = new Set(stops.slice(hop + 1).map(({ station }) => station));
  const units = listed.filter(({ to }) => to !== stops[hop].station || ahead.has(to));
  const towards = stops[hop].departure?.towards;
  const mayPart = towards && !ahead.has(towards) && units.some(({ to }) => to !== units[0].to);
  return units
    .filter(({ to }) => !mayPart || (to != null && ahead.has(to)))
    .sort((a, b) => (a.position ?? 0) - (b.position ?? 0));
}
