import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addDays } from '../../domain/time.ts';
import { openGtfs } from '../../pipelines/gtfs/plan.ts';
import { looksLikeFeed } from '../../pipelines/gtfs-realtime/capture.ts';
import { describeSamples, sample } from '../samples.ts';
import { engineWith } from './with-engine.ts';

const readSample = async (feed: string, date: string) =>
  (await openGtfs(sample('gtfs', feed, 'gtfs.zip'))).day(date);

describeSamples('published feeds', () => {
  test.each([
    ['la-metro-rail-2024', '2024-01-12', 1287, 88, 0],
    ['soundtransit-link-2023', '2023-03-20', 272, 20, 0],
    ['nmbs-2019', '2019-06-04', 4570, 3534, 1022],
    ['path-2025', '2025-12-19', 942, 69, 0],
    ['septa-rail-2023', '2023-01-09', 592, 381, 211],
    ['bart-2019', '2019-08-07', 1112, 1112, 0],
    ['cdmx-2018', '2018-01-01', 9546, 9546, 0],
    ['via-rail-2021', '2021-08-06', 71, 71, 0],
    ['sncf-ter-2019', '2019-09-13', 7645, 7645, 0],
  ])(
    '%s on %s has %i trips, %i duties and no conflict',
    async (feed, date, tripCount, dutyCount, through) => {
      const day = await readSample(feed, date);
      const trips = day.events.filter((event) => event.type === 'trip.set');
      expect(day.faults).toEqual([]);
      expect(trips).toHaveLength(tripCount);
      expect(trips.filter((trip) => trip.continues)).toHaveLength(through);
      expect(day.events.filter((event) => event.type === 'duty.set')).toHaveLength(dutyCount);
      const engine = engineWith(date, day);
      expect(engine.conflicts()).toEqual([]);
      engine.load(addDays(date, 1), await readSample(feed, addDays(date, 1)));
      expect(engine.conflicts()).toEqual([]);
    },
  );

  test.each([
    ['nmbs-2019', '2019-06-04', 'trip-updates-20190604T151408Z.pb', 453, 0],
    ['bart-2019', '2019-08-07', 'trip-updates.pb', 72, 19],
    ['bart-2019', '2019-08-07', 'alerts.pb', 0, 0],
    ['soundtransit-link-2023', '2023-07-29', 'TripUpdate-DUPLICATED-1690679342.pb', 15, 0],
    ['soundtransit-link-2023', '2023-07-29', 'VehiclePosition-DUPLICATED-1690679342.pb', 14, 0],
    // These two were captured after the timetable's last day.
    ['soundtransit-link-2023', '2023-07-30', 'TripUpdate-DUPLICATED-Empty-1690865133.pb', 0, 15],
    ['soundtransit-link-2023', '2023-07-30', 'VehiclePosition-DUPLICATED-Empty-1690865133.pb', 14, 0],
  ])('%s on %s takes %s', async (feed, date, file, matched, unmatched) => {
    const capture = readFileSync(sample('gtfs', feed, 'rt', file));
    const reading = engineWith(date, await readSample(feed, date)).read(capture);
    expect(looksLikeFeed(capture)).toBe(true);
    expect(reading).toMatchObject({ matched, faults: [] });
    expect(reading.unmatched).toHaveLength(unmatched);
  });
});
