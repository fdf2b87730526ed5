import type { Event } from '../../domain/events/schemas.ts';
import type { Position } from '../../domain/geography.ts';
import { withFeedFiles } from '../gtfs/archive.ts';
import { readStops } from '../gtfs/stops.ts';
import { Tables } from '../gtfs/tables.ts';
import { Names } from './names.ts';

/** What a sheet may refer to: all that the feed, files of events and other sheets define, on any day. */
export class Surroundings {
  readonly stations = new Names('a station that a sheet or the plan defines');
  readonly unitTypes = new Names('a unit type that a sheet defines');
  readonly units = new Names('a unit that a sheet defines');
  readonly trips = new Names('a trip that a sheet or the plan (--plan) defines');
  readonly blocks = new Names('a block of the plan (--plan), and has no trips here');
  readonly feedStations = new Map<string, { name?: string } & Partial<Position>>();
  readonly #platforms = new Map<string, Names>();

  platformsOf(station: string): Names {
    return this.#platforms.getOrInsertComputed(station, () => new Names(`a platform of ${station}`));
  }

  addFeed(path: string): Promise<void> {
    return withFeedFiles(path, async (files) => {
      const tables = new Tables(files);
      for (const { station, platform } of (await readStops(tables)).values()) {
        this.stations.add(station.id, station.name);
        this.feedStations.set(station.id, { name: station.name, ...station.position });
        if (platform) this.platformsOf(station.id).add(platform);
      }
      await tables.read('trips.txt', { columns: ['trip_id'] }, (row) => {
        this.trips.add(row.id('trip_id'), row.label('trip_short_name'));
        const block = row.optionalId('block_id');
        if (block) this.blocks.add(block);
      });
    });
  }

  addEvent(event: Event): void {
    if (event.type === 'station.set') this.stations.add(event.station, event.name);
    if (event.type === 'unit-type.set') this.unitTypes.add(event.unitType);
    if (event.type === 'unit.set') this.units.add(event.unit);
    if (event.type !== 'trip.set') return;
    this.trips.add(event.trip, event.number);
    for (const { station } of event.calls) this.stations.add(station);
  }
}
