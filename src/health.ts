import type { Health } from '../domain/api.ts';
import type { Feed } from './feeds/feed.ts';
import type { KafkaFeed } from './feeds/kafka.ts';
import type { Loop } from './loop/loop.ts';

/** The parts that come and go while the service runs. */
export interface Surroundings {
  readonly feeds: Feed[];
  kafka?: KafkaFeed;
  simulated: boolean;
  stopping: boolean;
}

export function healthOf(loop: Loop, { feeds, kafka, simulated, stopping }: Surroundings): Health {
  const wall = Date.now() / 1000;
  const reasons = [
    stopping ? 'stopping' : undefined,
    loop.failure && `the store is not available: ${loop.failure}`,
    ...feeds.map((feed) => feed.unready?.()),
  ].filter((reason) => reason !== undefined);
  return {
    ready: reasons.length === 0,
    reasons,
    role: 'leader',
    lag: kafka ? (kafka.lag() ?? null) : 0,
    feeds: feeds
      .flatMap((feed) => feed.status())
      .map(({ name, newest, ...rest }) => ({
        name,
        age: newest === undefined ? null : Math.max(0, Math.round(wall - newest)),
        ...rest,
      })),
    simulated,
  };
}
