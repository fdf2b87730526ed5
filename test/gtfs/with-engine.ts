import { expect } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { parseEvent } from '../../domain/events/parse.ts';
import type { Event } from '../../domain/events/schemas.ts';
import type { GtfsDay } from '../../pipelines/gtfs/plan.ts';
import { decodeFeed, readFeed } from '../../pipelines/gtfs-realtime/index.ts';

/** An engine that holds a day, and that must take every event that the readers make. */
export function engineWith(date: string, day: GtfsDay) {
  const engine = new Engine();
  function apply(events: Event[], to = engine) {
    to.apply(events.map(parseEvent));
    expect(to.report().input).toMatchObject({ rejected: 0, waiting: 0 });
  }
  const keys = new Map<string, GtfsDay['keys']>();
  function load(date: string, day: GtfsDay) {
    keys.set(date, day.keys);
    apply(day.events);
  }
  load(date, day);
  return {
    engine,
    apply,
    load,
    report: () => engine.report(),
    conflicts: () => engine.report().conflicts.map(({ kind, trips }) => `${kind} ${trips.join(' ')}`),
    read(capture: Uint8Array, into = engine) {
      const context = { source: 'live', timetable: into.timetable, keys };
      const reading = readFeed(decodeFeed(capture), { ...context, receivedAt: day.start });
      apply(reading.events, into);
      return reading;
    },
  };
}
