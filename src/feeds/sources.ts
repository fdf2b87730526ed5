import type { Event } from '../../domain/events/schemas.ts';
import type { Loop } from '../loop/loop.ts';

const PREFIX = 'gtfs-realtime:';

/** A polled feed's source is its place in the list, so that a new key or address replaces what the old one said. */
export function sourceOf(index: number): string {
  return `${PREFIX}${index + 1}`;
}

/** Takes back the predictions of the feeds that are no longer polled. */
export function withdrawFeeds(loop: Loop, polled: number): void {
  const { engine } = loop;
  for (const source of [...engine.railway.facts.progress.hash('listedBy').items()].map(String)) {
    if (!source.startsWith(PREFIX) || Number(source.slice(PREFIX.length)) <= polled) continue;
    const at = engine.iso(loop.now);
    const events = engine.timetable
      .updatedBy(source)
      .map(({ trip, date }): Event => ({ type: 'trip.updated', at, source, trip, date }));
    void loop.feed([{ origin: { source }, events, receivedMilliseconds: performance.now() }]);
  }
}
