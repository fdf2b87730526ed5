import type { Seconds } from '../../domain/time.ts';

/** The name of the plan among the feeds, by what it is read from. */
export const PLAN_FEEDS = { gtfs: 'gtfs', sheets: 'sheets', both: 'plan' } as const;

/** A plan is not live data, so its lack of an age is no alarm. */
export function isLive({ name }: Pick<FeedStatus, 'name'>): boolean {
  return Object.values(PLAN_FEEDS).every((plan) => plan !== name);
}

export interface FeedStatus {
  readonly name: string;
  /** When its newest data was made, on the wall clock. Undefined until there is some. */
  readonly newest?: Seconds;
  readonly error?: string;
  /** Trips in its last snapshot that the plan does not have. */
  readonly unmatched?: number;
}

/** Something that runs beside the commit loop, and brings it input. */
export interface Feed {
  status(): readonly FeedStatus[];
  /** Why the service is not ready because of this feed, if it is not. */
  unready?(): string | undefined;
  /** After this it queues nothing more. */
  stop(): Promise<void>;
}
