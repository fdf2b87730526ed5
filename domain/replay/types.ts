// What a replay answers. These are types alone, so that the desk can share them.

import type { Health, Snapshot } from '../api.ts';
import type { Change, Conflict, Severity } from '../conflict.ts';
import type { DeskStatus, Frame } from '../desk/types.ts';
import type { Event } from '../events/schemas.ts';
import type { Seconds } from '../time.ts';

/** The first and the last time that can be replayed. */
export interface Span {
  readonly from: string;
  readonly to: string;
  readonly timeZone: string;
}

/** What `/api/conflicts` gave at a time. */
export interface PastSnapshot extends Omit<Snapshot, 'stale'> {
  readonly at: string;
  /** The replay went otherwise than the service did. The conflicts are the published ones all the same. */
  readonly deviates?: true;
}

/** All that a desk showed at a time. The service's health is not recorded. */
export interface PastFrame extends Pick<Frame, 'changes'>, Pick<PastSnapshot, 'deviates'> {
  readonly status: Omit<DeskStatus, keyof Health>;
}

/** A time of which nothing is known. */
export interface Gap {
  readonly from: string;
  readonly to: string;
  /** Nothing is missing: the service was stopped, or cut off from its input. */
  readonly stopped?: true;
}

/** The time that an answer is about. */
export interface Period {
  readonly from: string;
  readonly to: string;
  readonly gaps: readonly Gap[];
}

export const SUBJECTS = ['unit', 'trip', 'conflict'] as const;

export type Subject = (typeof SUBJECTS)[number];

export interface StoryLine {
  /** When the service learnt of it. */
  readonly time: string;
  readonly kind: 'event' | 'decision' | 'change';
  /** An event's type, or a conflict's kind. */
  readonly type: string;
  readonly status: string;
  readonly text: string;
  readonly source?: string;
  /** Why an event was rejected, or waits. */
  readonly reason?: string;
  readonly event?: Event;
  readonly change?: Change;
}

/** The history of one unit, trip or conflict, oldest first. */
export interface Story extends Period {
  readonly lines: readonly StoryLine[];
}

export interface Verification extends Period {
  readonly published: number;
  /** The steps that gave other changes than were published. */
  readonly differences: number;
  readonly first?: { readonly time: string; readonly published?: string; readonly replayed?: string };
  /** Kinds that were published, and for which the replay has no rule. */
  readonly unknownKinds: readonly string[];
}

/** A conflict over a period. */
export interface Life {
  readonly openedAt: string;
  readonly secondsOpen: Seconds;
  /** The worst that it had. */
  readonly severity: Severity;
}

export interface Difference {
  readonly difference: 'new' | 'gone' | 'changed';
  /** As it was at its worst. */
  readonly conflict: Conflict;
  readonly published?: Life;
  readonly replayed?: Life;
}

export interface Comparison extends Period, Pick<Verification, 'unknownKinds'> {
  /** How many conflicts would be as severe, and open for as long. */
  readonly same: number;
  readonly differences: readonly Difference[];
}
