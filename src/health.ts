import type { Health } from '../domain/api.ts';
import type { Member } from './cluster/member.ts';
import type { Feed } from './feeds/feed.ts';
import type { KafkaFeed } from './feeds/kafka.ts';
import type { Loop } from './loop/loop.ts';
import type { Outlet } from './outlets/outlet.ts';

/** The parts that come and go while the service runs. Only a leader has feeds and outlets. */
export interface Surroundings {
  readonly feeds: Feed[];
  outlets?: Outlet[];
  kafka?: KafkaFeed;
  member?: Member;
  readonly deployment?: Pick<Health, 'network' | 'networks'>;
  simulated: boolean;
  stopping: boolean;
}

/** What a leader knows, and tells its followers. */
export type Traffic = Pick<Health, 'lag' | 'feeds' | 'outlets'>;

export function reasonsOf(loop: Loop, { feeds, member, stopping }: Surroundings): string[] {
  return [
    stopping ? 'stopping' : undefined,
    loop.failure ? `the store is not available: ${loop.failure}` : member?.unready(),
    ...feeds.map((feed) => feed.unready?.()),
  ].filter((reason) => reason !== undefined);
}

export function healthOf(loop: Loop, around: Surroundings): Health {
  const { member, deployment, simulated } = around;
  const reasons = reasonsOf(loop, around);
  const follows = member !== undefined && !loop.isLeading;
  return {
    ready: reasons.length === 0,
    reasons,
    role: follows ? 'follower' : 'leader',
    ...(follows ? (member.leader?.traffic ?? { lag: null, feeds: [] }) : trafficOf(around)),
    simulated,
    ...(member && { node: member.node, members: member.members() }),
    ...deployment,
  };
}

export function trafficOf({ feeds, kafka, outlets }: Surroundings): Traffic {
  const wall = Date.now() / 1000;
  return {
    lag: kafka ? (kafka.lag() ?? null) : 0,
    feeds: feeds
      .flatMap((feed) => feed.status())
      .map(({ name, newest, ...rest }) => ({
        name,
        age: newest === undefined ? null : Math.max(0, Math.round(wall - newest)),
        ...rest,
      })),
    ...(outlets?.length && { outlets: outlets.map((outlet) => outlet.status()) }),
  };
}
