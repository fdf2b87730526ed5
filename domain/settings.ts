import { SAME_PLACE_METRES } from './geography.ts';
import { DAY, HOUR, type Seconds } from './time.ts';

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
  waitSeconds: HOUR,
  maxWaiting: 200_000,
  retentionSeconds: 2 * DAY,
};
