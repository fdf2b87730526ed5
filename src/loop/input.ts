import { type Event, isPlanEvent } from '../../domain/events/schemas.ts';
import type { Origin } from '../../domain/round.ts';
import type { InputOffset } from '../../mapstore/store.ts';

/** Events that apply together: a Kafka record, a command, a snapshot of a feed or a part of a plan. */
export interface Input {
  readonly origin: Origin;
  readonly events: readonly Event[];
  /** Why it cannot be applied at all. It then becomes one dead letter. */
  readonly refusal?: string;
  /** The bytes as they came, for a dead letter and the archive. */
  readonly original?: { readonly bytes: Uint8Array; readonly contentType: string };
  readonly offset?: InputOffset;
  /** Its id in the inbox, if a follower passed it on. */
  readonly letter?: string;
  /** From `performance.now()`. */
  readonly receivedMilliseconds: number;
}

/** The origin of a command's events. */
export type CommandOrigin = { readonly command: string; readonly client?: string; readonly by?: string };

export function isCommand(origin: Origin | undefined): origin is CommandOrigin {
  return origin?.command !== undefined;
}

export function isPlanRecord({ offset, refusal, events }: Input): boolean {
  return offset !== undefined && refusal === undefined && events.every(isPlanEvent);
}
