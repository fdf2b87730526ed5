import type { Severity } from './conflict.ts';
import { SAME_PLACE_METRES } from './geography.ts';
import { DAY, HOUR, MINUTE, type Seconds } from './time.ts';

export interface Settings {
  /** What `now` follows: the newest event, ticks of the wall clock, or one tick that never moves on. */
  readonly clock: 'events' | 'wall' | 'fixed';
  /** The zone in which times are shown. Without one, each keeps the offset in which its trip was written. */
  readonly timeZone?: string;
  /** The least wait that is a late turnaround. */
  readonly toleranceSeconds: Seconds;
  /** The turn time at a station that states none, unless the plan itself leaves less. */
  readonly turnSeconds: Seconds;
  readonly samePlaceMetres: number;
  /** How much longer a stopping train's way may be, and still be taken as the track of an express. */
  readonly detourRatio: number;
  /** The waits and overlaps from which a conflict is major, and critical. */
  readonly majorSeconds: Seconds;
  readonly criticalSeconds: Seconds;
  /** The share of its seats that a train must lack for that to be major. */
  readonly majorSeatShare: number;
  /** What a change of composition takes, at a station that states nothing, where a decision brought it about. */
  readonly couplingSeconds: Seconds;
  /** With this long at a station, a train can be put in any order. */
  readonly shuntSeconds: Seconds;
  /** A unit that waits this long is stabled. One that waits less keeps its platform. */
  readonly stablingSeconds: Seconds;
  /** The least overlap that is a clash, and the least time for which a call takes its platform. */
  readonly clashSeconds: Seconds;
  /** What a driver needs to change trains, unless the plan itself leaves less. */
  readonly crewSeconds: Seconds;
  /** How far a fix may lie from a station, or from the track between two. */
  readonly positionMetres: number;
  /** How long a fix counts. */
  readonly freshSeconds: Seconds;
  /** How long a source or a running unit may be quiet. */
  readonly silenceSeconds: Seconds;
  /** By kind: the severity of all its conflicts, or that its rule is off. */
  readonly rules: Readonly<Partial<Record<string, Severity | 'off'>>>;
  /** How long, and how many, events wait for a trip or duty that is not known yet. */
  readonly waitSeconds: Seconds;
  readonly maxWaiting: number;
  /** How long event ids are remembered, and service days kept after their last arrival. */
  readonly retentionSeconds: Seconds;
}

export const DEFAULT_SETTINGS: Settings = {
  clock: 'events',
  toleranceSeconds: 60,
  turnSeconds: 180,
  samePlaceMetres: SAME_PLACE_METRES,
  detourRatio: 1.25,
  majorSeconds: 3 * MINUTE,
  criticalSeconds: 15 * MINUTE,
  majorSeatShare: 0.25,
  couplingSeconds: 3 * MINUTE,
  shuntSeconds: 15 * MINUTE,
  stablingSeconds: 30 * MINUTE,
  clashSeconds: 30,
  crewSeconds: 5 * MINUTE,
  positionMetres: 2000,
  freshSeconds: 10 * MINUTE,
  silenceSeconds: 10 * MINUTE,
  rules: {},
  waitSeconds: HOUR,
  maxWaiting: 200_000,
  retentionSeconds: 2 * DAY,
};

export function isOn(settings: Settings, kind: string): boolean {
  return settings.rules[kind] !== 'off';
}
