import type { Traffic } from '../health.ts';
import type { Identity } from './identity.ts';

/** What a member says of itself on the roll. */
export interface MemberState extends Identity {
  /** It is level with the store, and is not stopping. */
  readonly ready: boolean;
  /** Of the members that are ready, one with the highest is to lead. */
  readonly rank: number;
  readonly batch: number;
  /** Of the leader alone. */
  readonly traffic?: Traffic;
  readonly lagging?: boolean;
  /** Why it leads and yet is not ready, as while it catches up on Kafka. */
  readonly reasons?: readonly string[];
}

/** Reaching Kafka counts for more than an even spread. */
export function rankOf(reachesKafka: boolean, isPreferred: boolean): number {
  return 2 * Number(reachesKafka) + Number(isPreferred);
}

/** A leader yields to a member that has outranked it for this long, so that a hiccup moves nothing. */
const YIELD_AFTER_MILLISECONDS = 2500;

/** A member leaves a free lease to a better one for this long. */
const DEFER_MILLISECONDS = 1000;

/** Decides, from what the roll shows over time, when a member is to claim the lease or give it up. */
export class Succession {
  #outrankedSince = Infinity;
  #vacantSince = Infinity;

  note(own: MemberState, others: Iterable<MemberState>, isVacant: boolean, now: number): void {
    const isOutranked = [...others].some(({ ready, rank }) => ready && rank > own.rank);
    // A member that took a lease which a better one left free must not give it up again at once.
    if (!isVacant && this.#vacantSince < Infinity) this.#outrankedSince = Infinity;
    this.#outrankedSince = isOutranked ? Math.min(this.#outrankedSince, now) : Infinity;
    this.#vacantSince = isVacant ? Math.min(this.#vacantSince, now) : Infinity;
  }

  /** Negative while someone leads. */
  vacantFor(now: number): number {
    return now - this.#vacantSince;
  }

  mayClaim(now: number): boolean {
    return this.vacantFor(now) >= (this.#outrankedSince < Infinity ? DEFER_MILLISECONDS : 0);
  }

  mustYield(now: number): boolean {
    return now - this.#outrankedSince >= YIELD_AFTER_MILLISECONDS;
  }
}
