import type { EventOf } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import type { Faults } from './faults.ts';
import {
  readDegrees,
  readDuration,
  readKilometres,
  readList,
  readMetres,
  readYesOrNo,
} from './quantities.ts';
import type { Row } from './row.ts';
import { eventOf, Subjects } from './subjects.ts';
import type { Surroundings } from './surroundings.ts';

/** A row is about a station, a platform, or both. What the feed says of a station stays, unless a cell differs. */
export function readStations(
  rows: readonly Row[],
  around: Surroundings,
  faults: Faults,
): EventOf<'station.set'>[] {
  const stations = new Subjects<{ platform: string; length?: number }>();
  const { feedStations } = around;
  faults.each(rows, (row) => {
    const name = row.read('name', String);
    // Beside a feed, a new station must say what it is. Otherwise it is likelier a misspelt one.
    const isDescribed = feedStations.size === 0 || (name && row.read('lat', String));
    const station = row.need('station', isDescribed ? around.stations.any : around.stations.known);
    const platforms = row.read('platform', readList)?.map(around.platformsOf(station).any) ?? [];
    const length = row.read('length', readMetres);
    if (platforms.length === 0 && length !== undefined) throw new Refusal('a length needs a platform');
    if (platforms.length === 0) stations.claim(`station ${station}`, row);
    for (const platform of platforms) stations.claim(`platform ${platform} of ${station}`, row);
    const [lat, lon] = [row.read('lat', readDegrees), row.read('lon', readDegrees)];
    if ((lat === undefined) !== (lon === undefined)) row.lacks(lat === undefined ? 'lat' : 'lon');
    const subject = stations.about(station, row).state(row, {
      station,
      name,
      lat,
      lon,
      minTurnaround: row.read('minTurnaround', readDuration),
      coupling: row.read('coupling', readYesOrNo),
      couplingTime: row.read('couplingTime', readDuration),
      stablingLength: row.read('stablingLength', readMetres),
    });
    subject.parts.push(...platforms.map((platform) => ({ platform, length })));
  });
  const events: EventOf<'station.set'>[] = [];
  faults.each(stations.values(), ({ fields, parts }) => {
    const platforms = parts.length > 0 ? { platforms: parts } : {};
    events.push(
      eventOf('station.set', { ...feedStations.get(String(fields.station)), ...fields, ...platforms }),
    );
  });
  for (const { station, name } of events) around.stations.add(station, name);
  return events;
}

export function readSections(
  rows: readonly Row[],
  around: Surroundings,
  faults: Faults,
): EventOf<'section.set'>[] {
  const events: EventOf<'section.set'>[] = [];
  const sections = new Subjects();
  const station = around.stations.reader();
  faults.each(rows, (row) => {
    const [from, to] = [row.need('from', station), row.need('to', station)];
    sections.claim(`the section between ${[from, to].sort().join(' and ')}`, row);
    events.push(
      eventOf('section.set', {
        from,
        to,
        km: row.read('km', readKilometres),
        singleTrack: row.read('singleTrack', readYesOrNo),
        requires: row.read('requires', readEquipment),
      }),
    );
  });
  return events;
}

/** In capitals, so that a type's `atb` meets a section's `ATB`. */
export const readEquipment = (cell: string | number): string[] => readList(String(cell).toUpperCase());
