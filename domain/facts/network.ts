import type { EventOf } from '../events/schemas.ts';
import type { Position } from '../geography.ts';
import { type Seconds, toSeconds } from '../time.ts';
import type { Facts } from './maps.ts';
import { type Applied, namedCause, remove, replace } from './subjects.ts';

/** The key of the way from one station to the next. Ids hold no line break. */
export function wayKey(from: string, to: string): string {
  return `${from}\n${to}`;
}

/** The key of a section, which is the same in both directions. */
export function sectionKey(a: string, b: string): string {
  return a < b ? wayKey(a, b) : wayKey(b, a);
}

export function positionOf({ lat, lon }: { lat?: number | null; lon?: number | null }): Position | undefined {
  return lat == null || lon == null ? undefined : { lat, lon };
}

export function setStation(facts: Facts, event: EventOf<'station.set'>, at: Seconds): Applied {
  return replace(facts, facts.stations, event.station, {
    at,
    station: event.station,
    name: event.name ?? undefined,
    position: positionOf(event),
    minTurnaround: event.minTurnaround ?? undefined,
    coupling: event.coupling ?? undefined,
    couplingTime: event.couplingTime ?? undefined,
    stablingLength: event.stablingLength ?? undefined,
    platforms: event.platforms?.map(({ platform, length }) => ({ platform, length: length ?? undefined })),
  });
}

export function setSection(facts: Facts, event: EventOf<'section.set'>, at: Seconds): Applied {
  return replace(facts, facts.sections, sectionKey(event.from, event.to), {
    at,
    from: event.from,
    to: event.to,
    km: event.km ?? undefined,
    singleTrack: event.singleTrack ?? undefined,
    requires: event.requires ?? undefined,
  });
}

export function setBlockage(facts: Facts, event: EventOf<'blockage.set'>, at: Seconds): Applied {
  return replace(facts, facts.blockages, event.blockage, {
    at,
    blockage: event.blockage,
    source: event.source ?? undefined,
    from: event.from,
    to: event.to === event.from ? undefined : (event.to ?? undefined),
    platform: event.platform ?? undefined,
    oneWay: event.oneWay ?? false,
    start: toSeconds(event.start),
    end: event.end == null ? undefined : toSeconds(event.end),
    text: event.text ?? undefined,
    cause: namedCause(event) ?? { kind: 'blockage', id: event.blockage },
  });
}

export function liftBlockage(facts: Facts, event: EventOf<'blockage.lifted'>, at: Seconds): Applied {
  const old = facts.blockages.get(event.blockage);
  return remove(facts, facts.blockages, event.blockage, at, old && { ...old, liftedAt: old.liftedAt ?? at });
}
