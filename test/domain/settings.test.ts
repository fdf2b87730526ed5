import { expect, test } from 'vitest';
import { outAndBack, railway } from './railway.ts';

const turning = (departure, settings) =>
  railway(settings)
    .trip('1', 'UT 08:00, ASD 08:27')
    .trip('2', `ASD ${departure}, UT 09:10`)
    .duty('A1', ['1', '2']);

test('a wait is a conflict from toleranceSeconds on', () => {
  expect(outAndBack().delay('3020', '299 s').shortfalls()).toEqual({});
  expect(outAndBack().delay('3020', '300 s').shortfalls()).toEqual({ '3023': '1 min' });
  expect(outAndBack({ toleranceSeconds: 30 }).delay('3020', '270 s').shortfalls()).toEqual({
    '3023': '0.5 min',
  });
});

test('a station that states no minimum takes turnSeconds', () => {
  expect(turning('08:37').delay('1', '10 min').shortfalls()).toEqual({ '2': '3 min' });
  expect(turning('08:37', { turnSeconds: 300 }).delay('1', '10 min').shortfalls()).toEqual({ '2': '5 min' });
});

test('or the planned gap, if that is less', () => {
  expect(turning('08:28').shortfalls()).toEqual({});
  expect(turning('08:28').delay('1', '2 min').shortfalls()).toEqual({ '2': '2 min' });
});

test('samePlaceMetres says how far a unit may move between trips', () => {
  const apart = (settings) =>
    turning('08:37', settings)
      .station('ASD', { lat: 52, lon: 5 })
      .station('yard', { lat: 52.007, lon: 5 })
      .trip('2', 'yard 08:37, UT 09:10');

  expect(apart().lines()).toEqual(['location-break 1 2 at yard']);
  expect(apart({ samePlaceMetres: 800 }).lines()).toEqual([]);
});

test('times are shown in timeZone', () => {
  expect(outAndBack({ timeZone: 'America/Los_Angeles' }).delay('3020', '10 min').conflicts()).toMatchObject([
    {
      date: '2027-01-04',
      dueAt: '2027-01-03T23:37:00-08:00',
      message: expect.stringContaining('leaves at 23:37'),
    },
  ]);
});

test('retentionSeconds says how long an id is remembered', () => {
  const repeatAfter = (settings) =>
    outAndBack(settings)
      .delay('3020', '10 min', { id: 'r1' })
      .sweep('07:00')
      .delay('3020', '10 min', { id: 'r1' });

  expect(repeatAfter().outcomes()).toEqual(['superseded: id r1 was seen before']);
  expect(repeatAfter({ retentionSeconds: 3600 }).outcomes()).toEqual(['applied']);
});
