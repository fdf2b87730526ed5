import type { StatedCall, StatedUnit } from '../../events/statements.ts';
import { Refusal } from '../../refusal.ts';
import { DAY, type Seconds, toSeconds } from '../../time.ts';
import type { Stamped } from '../types.ts';

export type Side = 'arrival' | 'departure';
export const SIDES = ['arrival', 'departure'] as const;

/** What one statement said of one arrival or departure. */
export interface Moment extends Stamped {
  readonly station: string;
  readonly side: Side;
  readonly planned: Seconds;
  readonly delay: Seconds | null;
  readonly state: 'due' | 'happened' | 'cancelled';
  readonly plannedPlatform: string | null;
  readonly platform: string | null;
  readonly towards: string | null;
  readonly units: readonly StatedUnit[];
}

export function momentsOf(calls: readonly StatedCall[], at: Seconds): Moment[] {
  return calls.flatMap((call) =>
    SIDES.flatMap((side): Moment | [] => {
      const stated = call[side];
      if (!stated) return [];
      const planned = toSeconds(stated.planned);
      const delay = stated.expected == null ? null : toSeconds(stated.expected) - planned;
      if (Math.abs(delay ?? 0) > 7 * DAY)
        throw new Refusal(`the ${side} at ${call.station} is more than 7 days from its plan`);
      return {
        at,
        station: call.station,
        side,
        planned,
        delay,
        state: stated.cancelled ? 'cancelled' : stated.happened ? 'happened' : 'due',
        plannedPlatform: stated.plannedPlatform ?? stated.platform ?? null,
        platform: stated.platform ?? null,
        towards: call.towards ?? null,
        units: (side === 'departure' && call.units) || [],
      };
    }),
  );
}

/** Moments are kept as text without names, which takes a fraction of the memory of their objects. */
export function pack(moments: readonly Moment[]): string {
  return JSON.stringify(
    moments.map(({ at, station, side, planned, delay, state, plannedPlatform, platform, towards, units }) => [
      ...[at, station, SIDES.indexOf(side), planned, delay, state, plannedPlatform, platform, towards],
      ...units.map(({ unit, unitType, position, to }) => [unit, unitType, position, to]),
    ]),
  );
}

export function unpack(text = '[]'): Moment[] {
  const rows: never[][] = JSON.parse(text);
  return rows.map(
    ([at, station, side, planned, delay, state, plannedPlatform, platform, towards, ...units]) => ({
      ...{ at, station, side: SIDES[side], planned, delay, state, plannedPlatform, platform, towards },
      units: (units as never[][]).map(([unit, unitType, position, to]) => ({ unit, unitType, position, to })),
    }),
  );
}

/** Of two lists that are each of one statement, the newer. On a tie the content decides, not the arrival. */
export function newer(old: readonly Moment[], stated: readonly Moment[]): readonly Moment[] {
  if (old.length === 0 || stated[0].at > old[0].at) return stated;
  return stated[0].at === old[0].at && pack(stated) > pack(old) ? stated : old;
}
