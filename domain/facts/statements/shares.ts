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

/** Follows each unit from stop to stop. Where none is known, one without a number or type stands in. */
export function sharesOf(stops: readonly Stop[]): Share[] {
  const shares: Share[] = [];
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
    if (units.length > 0 && units.every(({ position }) => position != null)) place(aboard, hop);
  }
  return shares;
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

/**
 * A position is as the train faces at its first call. Further on, only two units that have one tell which way it
 * faces, and so at which end another has joined.
 */
function place(train: readonly Share[], hop: number): void {
  const placed = train.filter(({ position }) => position !== undefined);
  if (hop > 0 && placed.length < 2) return;
  const origin = placed[0]?.position ?? 1;
  const step = hop > 0 && (placed[1].position as number) < origin ? -1 : 1;
  const start = Math.max(0, train.indexOf(placed[0]));
  for (const [index, share] of train.entries()) share.position ??= origin + step * (index - start);
}
