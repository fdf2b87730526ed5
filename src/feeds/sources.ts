import type { Loop } from '../loop/loop.ts';

const PREFIX = 'gtfs-realtime:';

/** A polled feed's source is its place in the list, so that a new key or address replaces what the old one said. */
export function sourceOf(index: number): string {
  return `${PREFIX}${index + 1}`;
}

/** Takes back what the feeds that are no longer polled have said. */
export async function withdrawFeeds(loop: Loop, polled: number): Promise<void> {
  const { timetable } = loop.engine;
  for (const source of new Set([...timetable.sources()].map((source) => source.split('/')[0]))) {
    if (!source.startsWith(PREFIX) || Number(source.slice(PREFIX.length)) <= polled) continue;
    const { readFeed } = await import('../../pipelines/gtfs-realtime/read-feed.ts');
    const empty = { timestamp: loop.now, differential: false, entities: [], faults: [] };
    const { events } = readFeed(empty, { source, timetable, keys: new Map(), receivedAt: loop.now });
    if (events.length > 0)
      void loop.feed([{ origin: { source }, events, receivedMilliseconds: performance.now() }]);
  }
}
