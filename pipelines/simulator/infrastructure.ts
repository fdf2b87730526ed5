import { MINUTE, type Seconds } from '../../domain/time.ts';
import { highSpeedLines, singleTracks, unwiredLines } from './corridors.ts';
import type { Diagram, Unit } from './day.ts';
import { STABLING_TIME } from './platforms.ts';
import { type Station, stationsOf } from './stations.ts';
import { type Section, shortestPath } from './tracks.ts';

const [highSpeed, single, unwired] = [highSpeedLines, singleTracks, unwiredLines].map(sectionsOf);

/** Between one train leaving a single track, and an opposing one entering it. */
const CROSSING_MARGIN = MINUTE;
/** Beyond what the plan needs, every station has room for the longest train. */
const SPARE_SIDING = 280;

function sectionsOf(corridors: readonly string[]): Set<Section> {
  const along = (stations: Station[]): Section[] =>
    stations.slice(1).flatMap((to, index) => shortestPath(stations[index], to).sections);
  return new Set(corridors.map(stationsOf).flatMap(along));
}

export function requirementsOf(section: Section): string[] {
  if (highSpeed.has(section)) return ['25 kV', 'ETCS'];
  return unwired.has(section) ? ['ATB'] : ['1500 V', 'ATB'];
}

/** The sections that really are single track, but for those on which the timetable has trains meet. */
export function singleTrackOf(diagrams: readonly Diagram[]): Set<Section> {
  const passages: { section: Section; from: Station; start: Seconds; end: Seconds }[] = [];
  for (const { stage, departure, arrival } of diagrams.flatMap(({ hops }) => hops)) {
    let start = departure;
    for (const [index, section] of stage.path.sections.entries()) {
      const end = start + ((arrival - departure) * section.km) / stage.path.km;
      if (single.has(section)) passages.push({ section, from: stage.path.stations[index], start, end });
      start = end;
    }
  }
  const sections = new Set(single);
  const last = new Map<Section, (typeof passages)[number]>();
  for (const passage of passages.sort((a, b) => a.start - b.start)) {
    const { section, from, start, end } = passage;
    const before = last.get(section);
    if (before && before.from !== from && start < before.end + CROSSING_MARGIN) sections.delete(section);
    if (!before || before.end < end) last.set(section, passage);
  }
  return sections;
}

/** The metres of siding at each station: room for the units that stand there at night, and for those that rest by day. */
export function stablingOf(diagrams: readonly Diagram[], units: readonly Unit[]): (at: Station) => number {
  const changes = units.map(({ station, type }) => ({ station, time: 0, metres: type.length }));
  for (const { type, hops } of diagrams) {
    for (const [index, { stage, departure }] of hops.entries()) {
      const arrival = hops[index - 1]?.arrival ?? departure;
      if (departure - arrival < STABLING_TIME) continue;
      const station = stage.path.from;
      changes.push(
        { station, time: arrival, metres: type.length },
        { station, time: departure, metres: -type.length },
      );
    }
  }
  const [standing, most] = [new Map<Station, number>(), new Map<Station, number>()];
  for (const { station, metres } of changes.sort((a, b) => a.time - b.time)) {
    const length = (standing.get(station) ?? 0) + metres;
    standing.set(station, length);
    most.set(station, Math.max(most.get(station) ?? 0, length));
  }
  return (station) => Math.ceil((most.get(station) ?? 0) / 10) * 10 + SPARE_SIDING;
}
