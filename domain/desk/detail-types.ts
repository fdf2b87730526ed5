import type { Conflict } from '../conflict.ts';
import type { Seconds } from '../time.ts';

export interface DrawnUnit {
  readonly duty: string;
  readonly unit?: string;
  readonly unitType?: string;
  readonly length?: number;
  /** The names of its cabs, in the direction of travel, as far as they are known. */
  readonly front?: string;
  readonly rear?: string;
  /** The cabs that may not lead. Null stands for both. */
  readonly faulty: readonly (string | null)[];
  /** The key of the trip that it is on after this stretch. */
  readonly next?: string;
}

/** A train between two calls, over which it neither changes nor reverses. */
export interface DrawnTrain {
  readonly from: number;
  readonly to: number;
  /** From front to back, if they are `ordered`. */
  readonly units: readonly DrawnUnit[];
  readonly ordered: boolean;
  /** Its units go different ways at `to`. */
  readonly parts: boolean;
}

export interface TripDetails {
  readonly trains: readonly DrawnTrain[];
  readonly drivers: readonly { readonly crewDuty: string; readonly from: number; readonly to: number }[];
}

export interface StationDetails {
  readonly stablingLength?: number;
  /** The length of the stabled units, from each time on. */
  readonly stock: readonly { readonly time: Seconds; readonly metres: number }[];
  /** Some of them have no known length. */
  readonly unmeasured: boolean;
}

export interface UnitDetails {
  /** Kilometres: those left after the trips that it has started, and those planned before its workshop `visit`. */
  readonly service?: { readonly left: number; readonly planned: number; readonly visit?: Seconds };
}

export interface PlanFindings {
  readonly total: number;
  /** One page, earliest first. */
  readonly findings: readonly Conflict[];
}
