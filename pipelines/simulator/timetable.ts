import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import { type Diagram, type Hop, NO_DUTIES, type Trip } from './day.ts';
import type { Network, Route, Stage } from './network.ts';
import type { Random } from './random.ts';

/** A train from one end of its line to the other: one trip, or two for a through train. */
export interface Run {
  readonly hops: Hop[];
  readonly period: 'peak' | 'daytime' | 'quiet';
}

/** The plan gives every turn at least this much more than it needs. */
export const TURN_SLACK = 2 * MINUTE;

const NO_DIAGRAMS: readonly Diagram[] = [];
const HALF_HOUR = 30 * MINUTE;
const FIRST_SLOT = 5 * HOUR;
const LAST_ARRIVAL = 25 * HOUR;
const LOAD_PERCENT = { peak: [75, 97], daytime: [35, 65], quiet: [10, 35] } as const;

/**
 * A line's clock-face service. Each period has as many runs out as back, so that every station ends the
 * day with the units that it needs for the next.
 */
export function runsOf(route: Route, network: Network, midnight: Seconds, random: Random): Run[] {
  const { line, back, duration } = route;
  const interval = line.service === 'hourly' ? HOUR : HALF_HOUR;
  const outAt = random.between(0, interval / MINUTE - 1) * MINUTE;
  const turn = network.turnTime(back[0].path.from) + TURN_SLACK + (line.series % 7) * MINUTE;
  const backAt = (outAt + duration + turn) % interval;

  const runs: Run[] = [];
  for (let slot = FIRST_SLOT; slot + interval + duration <= LAST_ARRIVAL; slot += interval) {
    const period = periodAt(slot + (interval + duration) / 2);
    if (period === 'quiet' && (line.service === 'daytime' || slot % HOUR !== 0)) continue;
    const [least, most] = LOAD_PERCENT[period];
    for (const direction of [0, 1]) {
      const serial = 12 + (2 * (slot - FIRST_SLOT)) / HALF_HOUR + direction;
      const start = midnight + slot + [outAt, backAt][direction];
      const load = random.between(least, most) / 100;
      const hops: Hop[] = [];
      for (const [series, stages] of seriesOf(route, direction)) {
        const trip = { number: series + serial, line: `${line.kind} ${series}`, load };
        hops.push(...hopsOf({ ...trip, continues: hops[0]?.trip }, stages, start));
      }
      runs.push({ hops, period });
    }
  }
  return runs;
}

function periodAt(timeOfDay: Seconds): Run['period'] {
  const hour = timeOfDay / HOUR;
  if ((hour >= 6.5 && hour < 9) || (hour >= 16 && hour < 18.5)) return 'peak';
  return hour >= 6 && hour < 22 ? 'daytime' : 'quiet';
}

function seriesOf({ line, out, back }: Route, direction: number): [number, readonly Stage[]][] {
  const stages = [out, back][direction];
  if (!line.becomes) return [[line.series, stages]];
  const [other, station] = line.becomes;
  const [first, second] = direction === 0 ? [line.series, other] : [other, line.series];
  const change = stages.findIndex(({ path }) => path.from.code === station);
  return [
    [first, stages.slice(0, change)],
    [second, stages.slice(change)],
  ];
}

/** Makes a trip, and gives its hops. */
export function hopsOf(
  { number, line, continues, load }: Omit<Trip, 'hops' | 'platforms' | 'reported'>,
  stages: readonly Stage[],
  start: Seconds,
): Hop[] {
  const trip: Trip = {
    number,
    line,
    continues,
    load,
    hops: [],
    platforms: [],
    front: undefined,
    reported: 0,
  };
  for (const [call, stage] of stages.entries()) {
    const [departure, arrival] = [start + stage.departure, start + stage.arrival];
    trip.hops.push({
      trip,
      call,
      stage,
      departure,
      arrival,
      notBefore: departure,
      diagrams: NO_DIAGRAMS,
      driver: undefined,
      isCancelled: false,
      duties: NO_DUTIES,
    });
  }
  return trip.hops;
}
